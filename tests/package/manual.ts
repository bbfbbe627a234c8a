// The examples in the README and the manual, straight from their Markdown.

import { readdirSync, readFileSync } from "node:fs";

import { lexer, type Tokens } from "marked";

export interface Example {
  file: string;
  /** The file and the line. */
  place: string;
  language: string;
  code: string;
  /** The block after it, if that says what it prints. */
  output?: string;
}

const FILES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []))];

function examplesOf(file: string): Example[] {
  const text = readFileSync(file, "utf8");
  const tokens = lexer(text).filter(({ type }) => type !== "space");
  return tokens.flatMap((token, index) => {
    if (token.type !== "code") return [];
    const [block, next] = [token, tokens[index + 1]] as [Tokens.Code, Partial<Tokens.Code> | undefined];
    const line = text.slice(0, text.indexOf(block.raw)).split("\n").length;
    const output = next?.lang === "text" || next?.lang === "json" ? next.text : undefined;
    return [{ file, place: `${file}:${String(line)}`, language: block.lang ?? "", code: block.text, output }];
  });
}

export function examples(language: string): Example[] {
  const found = FILES.flatMap(examplesOf).filter((example) => example.language === language);
  if (found.length === 0) throw new Error(`The manual has no ${language} example.`);
  return found;
}
