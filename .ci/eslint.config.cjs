// The lint of the page's modules. CommonJS, as only that finds packages through the NODE_PATH that .ci/run sets.
const { configs } = require("@eslint/js");
const imports = require("eslint-plugin-import");
const globals = require("globals");

module.exports = [
  configs.recommended,
  {
    languageOptions: { ecmaVersion: 2024, sourceType: "module", globals: globals.browser },
    plugins: { import: imports },
    settings: {
      // As the page's import map does, find "page/run.js" in judge/report.
      "import/resolver": { node: { paths: [`${__dirname}/../judge/report`] } },
      "import/internal-regex": "^page/",
    },
    rules: {
      // A forgotten import or declaration must not pass as one of the window's properties.
      "no-restricted-globals": ["error", "event", "length", "name", "open", "origin", "parent", "status", "top"],
      "import/no-unresolved": "error",
      "import/named": "error",
      "import/namespace": "error",
      "import/no-cycle": "error",
    },
  },
];
