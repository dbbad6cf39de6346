// Gives the user a file, or a text on the clipboard.

import { tell, warn } from "./messages";

/** The browser needs the address only until the download has begun. */
const ADDRESS_LIFE_MILLISECONDS = 60_000;

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), ADDRESS_LIFE_MILLISECONDS);
}

/** False if the browser does not allow it. */
export async function tryToCopy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export async function copy(text: string, whenCopied: string): Promise<void> {
  if (await tryToCopy(text)) tell(whenCopied);
  else warn(`The browser does not allow copying. Here it is: ${text}`);
}
