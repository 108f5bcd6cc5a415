// The headings that say how an enrolment went, and what the values under each mean.
import { bareName } from '../cells.js';
import { Outcome } from '../enrolments.js';
import { unaccented } from './dates.js';

const { taken, failed, notTaken } = Outcome;

/** Patterns for a value in lower-case words. The first that is found in it gives its outcome. */
type Vocabulary = [RegExp, Outcome | undefined][];

/** A space in a phrase may be left out, as in `noshow`. */
function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(${phrases.join('|').replaceAll(' ', ' ?')})\\b`);
}

const STATUSES: Vocabulary = [
  [anyOf('not (yet )?(started|attempted|completed?|finished|graded)', 'pass fail'), taken],
  [
    anyOf(
      '(pending|awaiting) (evaluation|assessment|completion|grad(e|ing)|marking|review|results?|certificate)',
      '(invite|invitation) accepted',
    ),
    taken,
  ],
  [anyOf('(not|never) (taken|enroll?ed|registered|attend(ed)?|approved|active)', 'no show'), notTaken],
  [
    anyOf(
      'not (yet )?(pass(ed|ing)?|achieved|competent|liked?|recommended)',
      'no (pass|credit)',
      'did not (pass|finish|complete)',
    ),
    failed,
  ],
  [anyOf('nicht bestanden', 'no (aprobado|apto)'), failed],
  [anyOf('not|no|never|nicht|non'), undefined],
  [
    anyOf(
      'cancell?(ed|ation)?|wait list(ed)?|waiting( list)?|invited?|invitation|^pending|creation pending',
      'requested|applied|awaiting|declined|rejected|denied|refunded|deleted|removed|void(ed)?|absent',
      'inactive|deactivated|suspended|un enroll?ed|un registered|de registered|wish list(ed)?|interested',
      'annulee?|cancelad[oa]|storniert|geannuleerd|warteliste|liste d attente|lista de espera|eingeladen',
    ),
    notTaken,
  ],
  [
    anyOf(
      'fail(ed|ure)?|unsuccessful|unsatisfactory|drop(ped)?( out)?|withdr(awn?|ew|awal)|abandon(ed)?|quit',
      'discontinued|dislike[ds]?|thumbs? down|down vote|negative|^(very )?(bad|poor)$',
      'echec|echouee?|abandonnee?|abgebrochen|durchgefallen|repro[bv]ad[oa]|abandonad[oa]|gezakt',
    ),
    failed,
  ],
  [
    anyOf(
      'taken|active|enroll?ed|registered|confirmed|approved|accepted|booked|assigned|subscribed|current',
      'started|in progress|on going|incomplete|overdue|past due|attend(ed|ing)|present|audit(ed|ing)?',
      'completed?|concluded|finished|done|pass(ed|ing)?|success(ful)?|satisfactory|distinction|merit',
      'certified|competent|graduated|exempt(ed)?|waived|archived|like[ds]?|love[ds]?|thumbs? up|up vote|positive',
      'neutral|^(very )?(good|great|excellent|fair|average)$',
      'terminee?|reussie?|en cours|inscrite?|abgeschlossen|bestanden|angemeldet|aktiv|completad[oa]',
      'apro[bv]ad[oa]|inscrit[oa]|en curso|activ[oa]|concluid[oa]|voltooid|geslaagd',
    ),
    taken,
  ],
];

const ROLES: Vocabulary = [
  [
    anyOf(
      '(editing )?teacher|teaching|ta|instructor|professor|lecturer|faculty|tutor|mentor|trainer|facilitator',
      'grader|marker|observer|student (view|assistant)|test student|staff',
      '^(course |site )?(designer|manager|admin(istrator)?|assistant|author|creator|owner|coach|guest|parent)',
    ),
    notTaken,
  ],
  [anyOf('student|learner|participant|pupil|attendee|auditor$|^(trainee|member)$'), taken],
];

const GRADES: Vocabulary = [[/^(f|w[fp]?|np|nc|u)$/, failed], [/^([a-d]|p|s|cr|ip?)$/, taken], ...STATUSES];

const [YES, NO] = [/^(1|true|t|yes|y|x)$/, /^(0|-1|false|f|no|n)$/];

function flags(yes: Outcome, no: Outcome): Vocabulary {
  return [
    [YES, yes],
    [NO, no],
  ];
}

/** What a heading says that its column may hold. */
export interface OutcomeKind {
  words: Vocabulary;
  /** Numbers are ratings. */
  rated?: boolean;
  /** The heading often means something else, such as a job, so most values must be known to believe it. */
  doubtful?: boolean;
  /** Nothing is amiss if it holds something else. */
  quiet?: boolean;
}

export const ROLE: OutcomeKind = { words: ROLES, doubtful: true };

/** For a column that the user names, under a heading that says nothing. */
export const ANY_KIND: OutcomeKind = { words: [...STATUSES, ...ROLES], rated: true };

const OF = '(enroll?ment|registration|booking|completion|attendance|training|course|progress|lesson|final)?';
const FLAG = '(is|has|was)?';

const KINDS = Object.entries<OutcomeKind>({
  'state|estado': { words: STATUSES, quiet: true },
  [`${OF}(status|state|result|outcome)(name)?|workflowstate|passfail|statut|resultat|resultado|ergebnis`]: {
    words: STATUSES,
  },
  '(course|user|enroll?ment|base)?role(name|type|shortname)?': ROLE,
  'enroll?menttype': { ...ROLE, quiet: true },
  '(course|final|letter)?grade': { words: GRADES, doubtful: true, quiet: true },
  '(user|learner|student|review|star)?(rating|stars)(value)?|feedback(type)?': {
    words: STATUSES,
    rated: true,
  },
  [`label|${FLAG}(active|enroll?ed|registered|attended|taken)`]: {
    words: [...flags(taken, notTaken), ...STATUSES],
    doubtful: true,
  },
  [`${FLAG}(cancell?ed|deleted|waitlisted|staff)`]: { words: flags(notTaken, taken), quiet: true },
  [`${FLAG}pass(ed)?`]: { words: [...flags(taken, failed), ...STATUSES], doubtful: true },
  [`${FLAG}(failed|dropped(out)?|dropout|withdrawn|disliked)`]: { words: flags(failed, taken), quiet: true },
}).map(([names, kind]) => ({ name: new RegExp(`^(${names})$`), kind }));

export function kindOf(heading: string): OutcomeKind | undefined {
  const bare = bareName(unaccented(heading));
  return KINDS.find(({ name }) => name.test(bare))?.kind;
}

/** `InProgress`, `in_progress` and `In progress` are all `in progress`. */
export function inWords(value: string): string {
  const spaced = unaccented(value.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).replace(/n['’]t\b/g, ' not');
  return spaced.match(/[\p{L}\p{N}]+/gu)?.join(' ') ?? value;
}

/** Anything longer is a remark, which may mention failing without meaning it. */
const MOST_WORDS = 4;

export function meaningOf(words: string, kind: OutcomeKind): Outcome | undefined {
  if (words.split(' ').length > MOST_WORDS) return undefined;
  return kind.words.find(([pattern]) => pattern.test(words))?.[1];
}

/** Whether a cell says yes or no. */
export function isFlag(cell: string): boolean {
  const word = cell.toLowerCase().replace(/\.0$/, '');
  return YES.test(word) || NO.test(word);
}
