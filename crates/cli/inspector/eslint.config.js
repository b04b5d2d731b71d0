import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names from a log must stay text.",
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-restricted-properties": ["error", ...markupSinks] } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
