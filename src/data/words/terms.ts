// From text to its terms: the words that say something, and each pair of them that stands together.
import { isModifier, isStopWord } from './stop-words.js';

interface Word {
  text: string;
  isTerm: boolean;
}
/** Null ends a phrase: punctuation, a number or a stop word. */
type Token = Word | null;

/** Written without spaces between words. */
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
/** An address or a UUID, whose pieces are no words. */
const ADDRESS = /@|:\/\/|^www\.|[\da-f]{8}-[\da-f]{4}-/;
const LONGEST_WORD = 40;
const MOST_REMEMBERED = 50_000;

/** In lower case, with one space for whatever parts its words. */
export function foldText(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, ' ')
    .trim();
}

function tokenOf(segment: string): Token {
  const text = segment.replace(/^[ldj]['’]|['’](s|ll|re|ve)$/, '');
  if (text.length > LONGEST_WORD || !/\p{L}/u.test(text) || /['’]t$/.test(text)) return null;
  if (isModifier(text)) return { text, isTerm: false };
  if (isStopWord(text)) return null;
  if (text.length > 1 || text === 'r') return { text, isTerm: true };
  return UNSPACED.test(text) ? { text, isTerm: false } : null;
}

export class TermSplitter {
  readonly #segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  /** The segmenter takes microseconds a word, and a catalogue repeats its words. */
  readonly #known = new Map<string, Token[]>();

  /** In lower case, with repeats. */
  terms(text: string): string[] {
    const terms: string[] = [];
    let before: Token = null;
    for (const chunk of text.normalize('NFKC').toLowerCase().split(/\s+/)) {
      for (const word of this.#tokens(chunk)) {
        if (word?.isTerm) terms.push(word.text);
        if (word && before && word.text !== before.text && this.#pairs(before, word)) {
          terms.push(
            before.text + (UNSPACED.test(before.text) && UNSPACED.test(word.text) ? '' : ' ') + word.text,
          );
        }
        before = word;
      }
    }
    return terms;
  }

  #pairs(first: Word, second: Word): boolean {
    return first.isTerm || second.isTerm || UNSPACED.test(first.text);
  }

  #tokens(chunk: string): Token[] {
    if (/^[a-z][a-z\d]*$/.test(chunk)) return [tokenOf(chunk)]; // one word to any segmenter
    if (!/\p{L}/u.test(chunk) || ADDRESS.test(chunk)) return [null];
    let tokens = this.#known.get(chunk);
    if (tokens) return tokens;
    if (this.#known.size === MOST_REMEMBERED) this.#known.clear();
    tokens = [];
    for (const { segment, index, isWordLike } of this.#segmenter.segment(chunk)) {
      const sign =
        /^(\+\+|#)/.exec(chunk.slice(index + segment.length, index + segment.length + 2))?.[0] ?? '';
      if (isWordLike) tokens.push(tokenOf(segment + sign));
      else if (segment !== '-' || chunk.length === 1) tokens.push(null);
    }
    if (chunk.length <= LONGEST_WORD) this.#known.set(chunk, tokens);
    return tokens;
  }
}
