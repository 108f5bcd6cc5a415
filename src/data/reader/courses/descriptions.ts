// What the catalogue says of each course in prose.
import { detach } from '../numbering.js';

const LONGEST = 2000;
/** Room for that much text among its markup. */
const LONGEST_SOURCE = 50 * LONGEST;
const ENTITIES: Record<string, string> = { amp: '&', quot: '"', apos: "'", lt: '<', gt: '>', rsquo: '’' };
const ACCENTS: Record<string, string> = {
  acute: '\u0301',
  grave: '\u0300',
  circ: '\u0302',
  tilde: '\u0303',
  uml: '\u0308',
  cedil: '\u0327',
};

function decodeEntity(_: string, name: string): string {
  if (name[0] === '#') {
    const point = Number(name.slice(1).replace(/^x/i, '0x'));
    return point > 31 && point <= 0x10ffff && point >> 11 !== 27 ? String.fromCodePoint(point) : ' ';
  }
  if (Object.hasOwn(ACCENTS, name.slice(1))) return (name[0] + ACCENTS[name.slice(1)]).normalize();
  return Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : ' ';
}

function shortened(text: string): string {
  if (text.length <= LONGEST) return text;
  // Half a word would count as a word, and half a surrogate pair is no text.
  return text.slice(0, LONGEST).replace(/ \S{0,40}$|[\ud800-\udbff]$/, '');
}

/** Without HTML, the targets of Markdown links, or addresses. */
export function plainText(source: string): string {
  const text = source
    .slice(0, LONGEST_SOURCE)
    .replace(/<(script|style)\b[^]*?(<\/\1>|$)|<!--[^]*?(-->|$)/gi, ' ')
    .replace(/<\/?(b|i|u|em|strong|span|sub|sup)(\s[^<>]*)?>/gi, '')
    .replace(/<\/?[a-z][^<>]*>/gi, ' ')
    .replace(/&(#\d+|#x[\da-f]+|[a-z]+);/gi, decodeEntity)
    .replace(/\b(https?:\/\/|www\.)[!-~]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+/g, ' ')
    .replace(/\]\( |\*\*|`|\\n/g, ' ')
    .replace(/\s{2,}|[^\S ]/g, ' ');
  return detach(shortened(text.trim()));
}

export class Descriptions {
  readonly #texts = new Map<number, string[]>();

  /** Takes what `plainText` returned. */
  add(course: number, text: string): void {
    if (text === '') return;
    const own = this.#texts.get(course);
    if (own) own.push(text);
    else this.#texts.set(course, [text]);
  }

  /** The shortest texts go first, so that a long syllabus does not crowd out a headline. */
  joined(): Map<number, string> {
    const order = (a: string, b: string): number => a.length - b.length || (a < b ? -1 : 1);
    const join = (texts: string[]): string => shortened([...new Set(texts)].sort(order).join('\n'));
    return new Map(Array.from(this.#texts, ([course, texts]) => [course, join(texts)]));
  }
}
