import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "generated"] },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // tsc reports undefined names.
      "no-undef": "off",
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(inner|outer)HTML$/], JSXIdentifier[name=dangerouslySetInnerHTML]",
          message: "Users' text must stay text.",
        },
      ],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
