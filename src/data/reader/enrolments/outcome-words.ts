// The headings that say how an enrolment went, and what the values under each mean.
import { bareName, SAYS_NO, SAYS_YES } from '../../cells.js';
import { Outcome } from '../../enrolments.js';
import { unaccented } from './dates.js';

const { taken, failed, notTaken } = Outcome;

/** Patterns for a value in lower-case words. The first that is found in it gives its outcome. */
type Vocabulary = [RegExp, Outcome | undefined][];

/** A space in a phrase may be left out, as in `noshow`. */
function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`(?<!\\S)(${phrases.join('|').replaceAll(' ', ' ?')})(?!\\S)`);
}

const STATUSES: Vocabulary = [
  // What follows these is a detail, as in `Cancelled, no charge`.
  [anyOf('^cancell?ed'), notTaken],
  [anyOf('^(withdr(awn|ew)|dropped|failed)'), failed],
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
      'not (yet )?(pass(ed|ing)?|achieved|competent|liked?|recommended|helpful|useful|successful)',
      'no (pass|credit)',
      'did not (pass|finish|complete)',
    ),
    failed,
  ],
  [anyOf('nicht bestanden', 'no (aprobado|apto)', 'niet geslaagd'), failed],
  [anyOf('not|no|never|nicht|niet|non|nao'), undefined],
  [
    anyOf(
      'cancell?(ed|ation)?|wait list(ed)?|waiting( list)?|invited?|invitation|^pending|creation pending',
      'requested|applied|awaiting|declined|rejected|denied|refunded|deleted|removed|void(ed)?|absent',
      'inactive|deactivated|suspended|un enroll?ed|un registered|de registered|wish list(ed)?|interested',
      'annulee?|cancelad[oa]|storniert|geannuleerd|warteliste|liste d attente|lista de espera|eingeladen',
      'opt(ed)? out|revoked|nominated|abgemeldet|annullat[oa]|invitad[oa]|invitee|已?取消|候补',
    ),
    notTaken,
  ],
  [
    anyOf(
      'fail(ed|ure)?|unsuccessful|unsatisfactory|drop(ped)?( out)?|withdr(awn?|ew|awal)|abandon(ed)?|quit',
      'discontinued|dislike[ds]?|thumbs? down|down vote|negative|^(very )?(bad|poor)$',
      'echec|echouee?|abandonnee?|abgebrochen|durchgefallen|repro[bv]ad[oa]|abandonad[oa]|gezakt',
      'dnf|unhelpful|^down$|👎|不及格|不合格|未通过|已?退课',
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
      'helpful|useful|^up$|👍|已?(完成|通过|报名)|及格|合格|学习中|进行中',
    ),
    taken,
  ],
];

const ROLES: Vocabulary = [
  [anyOf('led'), undefined],
  [
    anyOf(
      '(editing )?teacher|teaching|ta|instructor|professor|lecturer|faculty|tutor|mentor|trainer|facilitator',
      'grader|marker|observer|student (view|assistant)|test student|staff',
      'dozent(in)?|lehrer(in)?|enseignante?|formateur|profesora?|docente?|教师|老师|助教',
      '^(course |site )?(designer|manager|admin(istrator)?|assistant|author|creator|owner|coach|guest|parent)',
    ),
    notTaken,
  ],
  [
    anyOf(
      'student|learner|participant|pupil|attendee|auditor$|^(trainee|member)$',
      'teilnehmer(in)?|etudiante?|apprenante?|estudiante|alumn[oa]|alun[oa]|学生|学员',
    ),
    taken,
  ],
];

const GRADES: Vocabulary = [[/^(f|w[fp]?|np|nc|u)$/, failed], [/^([a-d]|p|s|cr|ip?)$/, taken], ...STATUSES];

function flags(yes: Outcome, no: Outcome): Vocabulary {
  return [
    [SAYS_YES, yes],
    [SAYS_NO, no],
    [/^-1$/, no],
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

const OF =
  '(enroll?(ment)?|registration|booking|completion|attendance|training|course|progress|lesson|final|' +
  'transcript|assignment|participation|learning|success|attempt|exam)?';
const FLAG = '(is|has|was)?';

const KINDS = Object.entries<OutcomeKind>({
  'state|estado|stato|(学习|选课|报名)?状态': { words: STATUSES, quiet: true },
  // These may be about the account, and someone who has left still took the course.
  '(learner|participant|attendee)status': {
    words: [[anyOf('(in|de)?activ(e|ated)|suspended|deleted'), undefined], ...STATUSES],
    doubtful: true,
    quiet: true,
  },
  [`${OF}(result|outcome)|passfail`]: { words: [[/^f$/, failed], [/^p$/, taken], ...STATUSES] },
  [`${OF}(status|state|result|outcome)(name)?|workflowstate|statut|resultat|resultado|ergebnis|结果`]: {
    words: STATUSES,
  },
  '(course|user|enroll?ment|base)?role(name|type|shortname)?|rol(le)?|角色': ROLE,
  '(enroll?ment)?type': { ...ROLE, quiet: true },
  '(course|final|letter)?grade': { words: GRADES, doubtful: true, quiet: true },
  '(user|learner|student|review|star|course)?(rating|stars)(value|float|(outof|[01](to)?)(5|10))?|feedback(type)?|bewertung|valoracion|评分':
    {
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
const [MOST_WORDS, MOST_WORDS_OF_FEEDBACK] = [6, 4];

export function meaningOf(words: string, kind: OutcomeKind): Outcome | undefined {
  if (words.split(' ').length > (kind.rated ? MOST_WORDS_OF_FEEDBACK : MOST_WORDS)) return undefined;
  return kind.words.find(([pattern]) => pattern.test(words))?.[1];
}
