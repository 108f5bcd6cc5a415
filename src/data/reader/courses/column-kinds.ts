// What kind each column of the courses file is, from its heading and its values. Every such judgement is made here.
import { bareName, flagOf } from '../../cells.js';
import { LIMITS } from '../../limits.js';
import { decimalMark, isAmount, parseAmount, timeUnitOf, type TimeUnit } from './amounts.js';
import type { ColumnValues } from './column-values.js';
import type { Expectation } from './learner-ids.js';
import { isBracketed, splitBrackets, splitCommas, splitSemicolons, weighCommas } from './lists.js';
import type { ColumnKind } from '../options.js';
import { HIDDEN_NAME, PLAIN_STATUS, STATUS_NAME, statusRetires, VISIBLE_NAME } from './statuses.js';

export interface Judgement {
  kind: ColumnKind;
  /** Another kind that the column could well be, and a value that shows why. */
  doubt?: { kind: ColumnKind; value: string };
}

const SPLITTERS: Partial<Record<ColumnKind, (value: string) => string[]>> = {
  'bracket-list': splitBrackets,
  'comma-list': splitCommas,
  'semicolon-list': splitSemicolons,
};

// These match a heading's bare name.
const ATTRIBUTE_NAME = new RegExp(
  '^(teacher|instructor|lecturer|tutor|author|school|university|institution|provider|department|faculty|' +
    '(sub)?categor(y|ie)|subject|field|topic|concept|skill|tag|keyword|track|level|language|video)s?(id|name)?$',
);
const LIST_NAME =
  /(skill|tag|keyword|topic|concept|genre|competenc(y|ie)|label)s?$|(categorie|subject|language|theme|tool)s$/;
const PERSON_NAME =
  /(teacher|instructor|lecturer|tutor|author|trainer|mentor|professor|speaker|presenter|creator|owner|coordinator|dozent|(taught|led)by)s?(names?)?$/;
const PLACE_NAME =
  /(school|university|institution|provider|partner|organi[sz]ation|publisher|location|(?<!capa)city|campus|venue|place|dept|org)(name)?$/;
const GRADE_NAME =
  /(level|grade|stage|tier|difficulty|semester|term|type|group|band|cluster|category|niveau|nivel|livello|stufe|kategorie|categor[ií]a|catégorie|级别|难度|类别)$/;
const LEARNER_NAME =
  /^((person|people|employee|customer|account|profile)s?|(class|course|student)?(rep|reviewer|buddy|attendee)s?)(ids?)?$/;
const TEXT_NAME =
  /(description|summary|overview|syllabus|headline|tagline|objective|learningoutcome|synopsis|willlearn|beschreibung|descripci[oó]n|descri[cç][aã]o|descrizione|beschrijving|简介|介绍|描述)s?(html|text|en)?$|^(course|short|long)?(desc|about|abstract|blurb|details|intro(duction)?|outcomes|outline|subtitle|title)$/;
const ADDRESS_NAME = /(url|website|thumbnail|email)s?$|^(course)?(link|image|slug)$/;
const NOTE_NAME =
  /(title|bio(graphy)?|currency(code|symbol)?)$|^(course|internal|admin)?(notes?|remarks?|comments?|(short|long|full|display)name|unnamed\d+)$/;
/** Prose under such a heading is about someone, or is someone's opinion. */
const ABOUT_PEOPLE =
  /teacher|instructor|lecturer|tutor(?!ial)|author|trainer|mentor|staff|contact|(?<![a-z]p|^p)review|feedback|testimonial|comment|remark|note|(student|learner|user)s?(info|details)/;
/** Moodle's table of courses holds these among its columns. */
const SETTING_NAME =
  /^(summaryformat|visibleold|show(grades|reports|activitydates|completionconditions)|enablecompletion|completionnotify|groupmode(force)?|defaultgroupingid|legacyfiles|marker|requested|relativedatesmode|downloadcontent|cacherev|idnumber|sortorder|newsitems|maxbytes)$/;

// These match a heading's words, since `paid` is no id.
const KEY_WORDS =
  /( |^)(ids?|code|key|sku|ref|index|uuid)$|[^ ] (no|number)$|^id ?number$|(course|item|parent|owner|group|org|account|term|external|internal)id$/;
const DURATION_WORDS =
  /\b(duration|length|(?<!(part|full) )time(?! (management|series))|effort|workload|commitment|hours|minutes|weeks)\b/;
const MEASURE_WORDS =
  /^(num|nb|n|no of|number of|total|avg|average) |^((course|catalog(ue)?) )?(no|nbr|number)$|\b(price|cost|fees?|amount|discount|ratings?|stars|score|count|points|units|likes|views|reviews|subscribers|enroll?ments?|enrolled|lectures|lessons|credits|ects|year(?! (level|group))|capacity|seats)\b/;
const DATE_WORDS =
  /date$|^date\b|\b(timestamp|created|updated|modified)\b|^time(created|modified)$| (at|on)$/;

const ADDRESS = /^(\w+:\/\/|www\.|\/\w|[^\s@]+@[^\s@]+\.\w+$|\S+\.(png|jpe?g|gif|svg|webp)$)/;
const MONTH = String.raw`(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DATE = new RegExp(
  String.raw`^(\d{4}[-/年]\d\d?([-/]\d|月|$)|\d\d?([/-])\d\d?\3\d\d|\d\d?\.\d\d?\.\d{4}|\d\d?/\d{4}$|` +
    String.raw`(\w{3,9}, )?(\d\d?(st|nd|rd|th)?[ -]${MONTH}|${MONTH}( \d\d?(st|nd|rd|th)?)?),?[ -](\d{4}|\d\d$))`,
  'i',
);
const SENTENCE = /^(\S+\s+){8}|^(\S+\s+){3}.*\p{L}{4}[.!?]$|[。！]|<\/?\w+>/u;
/** With fewer courses than this, a real attribute may well have no value twice. */
const ENOUGH_COURSES = 50;
/** So many whole numbers can be the steps of a scale. */
const FEW = 20;

const isText = (value: string): boolean => value.length > 100 || SENTENCE.test(value);
const isWhole = (value: string): boolean => /^\d+(\.0)?$/.test(value);

function wordsOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

export function isListKind(kind: ColumnKind): boolean {
  return Object.hasOwn(SPLITTERS, kind);
}

/** The column with each list as its values. */
export function splitLists(column: ColumnValues, kind: ColumnKind): ColumnValues {
  const split = SPLITTERS[kind];
  return split ? column.split(split) : column;
}

/** Whether a column or a type of node is likely to hold learners, to go by its name. */
export function expectationOf(name: string): Expectation {
  const [bare, words] = [bareName(name), wordsOf(name)];
  if (LEARNER_NAME.test(bare)) return 'people';
  const isOther = ATTRIBUTE_NAME.test(bare) || MEASURE_WORDS.test(words) || DURATION_WORDS.test(words);
  return isOther || GRADE_NAME.test(bare) ? 'other things' : undefined;
}

/** The kind of a column whose heading leaves no doubt, so that its values need not be held. */
export function judgeHeading(name: string): ColumnKind | undefined {
  const bare = bareName(name);
  if (ADDRESS_NAME.test(bare)) return 'address';
  if (TEXT_NAME.test(bare)) return ABOUT_PEOPLE.test(bare) ? 'note' : 'text';
  if (/^(deleted|archived)(at|on|date)$/.test(bare)) return 'hidden';
  return NOTE_NAME.test(bare) || SETTING_NAME.test(bare) ? 'note' : undefined;
}

/** `address` or `date`, if more than this share of the values are such. */
export function judgeStamps(column: ColumnValues, share: number): ColumnKind | undefined {
  const isShort = (value: string): boolean => value.length <= LIMITS.id;
  if (column.over(share, (value) => isShort(value) && ADDRESS.test(value))) return 'address';
  return column.over(share, (value) => value.length < 50 && DATE.test(value)) ? 'date' : undefined;
}

function judgeStatus(name: string, column: ColumnValues): ColumnKind | undefined {
  const bare = bareName(name);
  const isWord = (value: string): boolean => statusRetires(value) !== undefined;
  const isAnswer = (value: string): boolean => flagOf(value) !== undefined || isWord(value);
  if (VISIBLE_NAME.test(bare) && column.over(0.5, isAnswer)) return 'visible';
  if (HIDDEN_NAME.test(bare) && (column.over(0.5, isAnswer) || judgeStamps(column, 0.5))) return 'hidden';
  // A state may be Ohio, and availability may be evenings.
  const isPlain = !/^(state|availability)$/.test(bare);
  if (STATUS_NAME.test(bare) && (isPlain || column.over(0.5, isAnswer))) return 'status';
  // People have a status too.
  if (ABOUT_PEOPLE.test(bare)) return undefined;
  const values = column.over(0.9, isWord) ? column.values() : [];
  if (values.some((value) => PLAIN_STATUS.test(value)) && !values.every(statusRetires)) return 'status';
  // A closed `enrolment_status` may only mean that the course is full.
  return bare.endsWith('status') ? 'note' : undefined;
}

function isFlag(name: string, column: ColumnValues): boolean {
  const answers = (share: number): boolean => column.over(share, (value) => flagOf(value) !== undefined);
  if (column.barred > 0 || !answers(0.6)) return false;
  const [bare, words, values] = [bareName(name), wordsOf(name), column.values()];
  // Beside a plain yes and no, there may be a `maybe`.
  if (!answers(0.95)) return [/^yes$/i, /^no$/i].every((word) => values.some((value) => word.test(value)));
  if (
    /^(is|has|beginner|intermediate|advanced) /.test(words) ||
    values.some((value) => /^(true|false|yes)$/i.test(value))
  )
    return true;
  // Under these headings, digits and letters are codes or counts.
  const isUsual = ATTRIBUTE_NAME.test(bare) && !(/^(language|video)$/.test(bare) && values.every(isWhole));
  if (isUsual || /^(\S+ )?(level|grade|tier|difficulty|category|type|semester)$|\bid$/.test(words))
    return false;
  if (MEASURE_WORDS.test(words) || DURATION_WORDS.test(words)) return false;
  const yeses = new Set(values.filter(flagOf).map((value) => value[0].toLowerCase()));
  return !(yeses.has('x') && yeses.has('y'));
}

/** The unit that most values are in, if most have one. Of two as common, the first by name. */
function commonestUnit(column: ColumnValues): TimeUnit | undefined {
  if (!column.over(0.5, (value) => timeUnitOf(value) !== undefined)) return undefined;
  const counts = new Map<TimeUnit, number>();
  column.each(timeUnitOf, (_, unit) => unit && counts.set(unit, (counts.get(unit) ?? 0) + 1));
  return [...counts].sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1))[0][0];
}

function judgeNumbers(name: string, column: ColumnValues): Judgement | undefined {
  const [bare, words] = [bareName(name), wordsOf(name)];
  const isDuration = DURATION_WORDS.test(words);
  const isMeasure = isDuration || MEASURE_WORDS.test(words);
  const isKey = KEY_WORDS.test(words) && !/^(course|catalog(ue)?) n/.test(words);
  if (column.barred > 0 || isKey || /[^ab]id$/.test(bare)) return undefined;
  const holdsNumbers = isMeasure
    ? column.over(
        0.4,
        (value) =>
          (isAmount(value) || !/\p{L}\d/u.test(value.slice(0, 3))) && !Number.isNaN(parseAmount(value, '.')),
      )
    : column.over(0.8, isAmount);
  if (!holdsNumbers) return undefined;
  const values = column.values();
  if (!values.some((value) => /\d/.test(value)))
    return isMeasure && values.every(isAmount) ? { kind: 'number' } : undefined;
  const mayBeCodes = GRADE_NAME.test(bare)
    ? values.length <= FEW
    : PERSON_NAME.test(bare) || PLACE_NAME.test(bare);
  if (!isMeasure && mayBeCodes && values.every(isWhole)) return undefined;
  // One small number under `videos` or `skills` says how many there are.
  const isCount =
    /(?<!id|name)s$/.test(bare) && values.every((value) => isWhole(value) && Number(value) < 1000);
  if (ATTRIBUTE_NAME.test(bare) && !bare.startsWith('level') && !isCount) return undefined;
  if (DATE_WORDS.test(words) && column.over(0.5, (value) => /^(\d{5,}|0$)/.test(value)))
    return { kind: 'date' };

  // Among counts, `1.2m` is a million.
  const unit = (isDuration || !isMeasure) && commonestUnit(column);
  if (unit) return { kind: unit };
  const marks = values.map((value) => (/[.,]/.test(value) ? decimalMark(value) : undefined));
  const [commas, points] = [',', '.'].map((mark) => marks.filter((own) => own === mark).length);
  if (commas > points) return { kind: 'decimal-comma' };
  const value = values.find((own, i) => marks[i] === 'either' && own.includes('.'));
  return { kind: 'number', doubt: value && points === 0 ? { kind: 'decimal-comma', value } : undefined };
}

function judgeCommas(name: string, values: string[]): Judgement {
  const bare = bareName(name);
  const evidence = weighCommas(values);
  if (!evidence) return { kind: 'attribute' };
  const { moving, recurring, tight, phrases, long, fullNames } = evidence;
  let isList = moving > 0.5;
  if (PERSON_NAME.test(bare)) isList ||= fullNames > 0.5 || long > 0.5;
  else if (!PLACE_NAME.test(bare) && phrases <= 0.5) {
    isList ||= LIST_NAME.test(bare) || moving >= 0.2 || tight > 0.5 || (long > 0.5 && recurring > 0.3);
    const value = values.find((own) => own.includes(','));
    if (!isList && value && recurring > 0.2)
      return { kind: 'attribute', doubt: { kind: 'comma-list', value } };
  } else isList ||= LIST_NAME.test(bare) && moving >= 0.2;
  return { kind: isList ? 'comma-list' : 'attribute' };
}

/** How the values of an attribute are parted, besides by bars. */
export function judgeLists(name: string, column: ColumnValues): Judgement {
  const values = column.values();
  const hasLines = LIST_NAME.test(bareName(name));
  const marked = values.filter(
    (value) => /[,，、;；]|^(c?\(|[[{])/.test(value) || (hasLines && /[\n•]/.test(value)),
  );
  // Whoever parts values by bars means a comma as a comma.
  if (marked.length <= 20 * column.barred) return { kind: 'attribute' };
  const lists = marked.filter(isBracketed);
  const isQuoted = (list: string): boolean => /^c?.\s*['"]/.test(list);
  if (lists.length >= values.length / 2 || lists.some(isQuoted)) return { kind: 'bracket-list' };
  const parted = marked.filter((value) => splitSemicolons(value)[0] !== value).length;
  if (parted > marked.length / 10) return { kind: 'semicolon-list' };
  return judgeCommas(name, values);
}

function isUnique(name: string, column: ColumnValues): boolean {
  const sharing = column.sharing();
  if (sharing === 0 && column.size > 1 && KEY_WORDS.test(wordsOf(name))) return true;
  return sharing < 0.05 && new Set(column.courses.items).size >= ENOUGH_COURSES;
}

/** For a column that `judgeHeading` left open. Whether it holds learners is for `LearnerIds` to say. */
export function judgeValues(name: string, column: ColumnValues): Judgement {
  if (column.size === 0) return { kind: 'empty' };
  const bare = bareName(name);
  const isUsual = ATTRIBUTE_NAME.test(bare);
  const kind = judgeStatus(name, column) ?? (isFlag(name, column) ? 'flag' : undefined);
  if (kind) return { kind };
  const stamps = isUsual ? undefined : judgeStamps(column, 0.5);
  if (stamps) return { kind: stamps };
  const numbers = judgeNumbers(name, column);
  if (numbers) return numbers;

  const lists = judgeLists(name, column);
  if (isUsual) return lists;
  const parts = splitLists(column, lists.kind);
  if (parts.size === 0) return { kind: 'empty' };
  const isProse = parts.long.length > 0 || parts.over(0.5, isText);
  if (isProse) return { kind: ABOUT_PEOPLE.test(bare) ? 'note' : 'text' };
  if (!isUnique(name, parts)) return lists;
  // Prose that its commas or semicolons have cut short.
  return { kind: column.over(0.5, isText) && !ABOUT_PEOPLE.test(bare) ? 'text' : 'unique' };
}
