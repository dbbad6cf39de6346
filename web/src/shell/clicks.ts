/** For a button that takes something away. The second click of a double click would find the next thing in its place. */
export function onFirstClick(act: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) act();
  };
}
