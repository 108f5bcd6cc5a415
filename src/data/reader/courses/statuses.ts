// The words in which catalogues say whether a course is on offer.
import { bareName, flagOf } from '../../cells.js';
import { unaccented } from '../enrolments/dates.js';

const OFFERED =
  'publish(ed)?|active|visible|shown?|live|public|open|available|enabled|listed|current|online|running|ongoing|' +
  'inprogress|started|upcoming|startingsoon|comingsoon|scheduled|approved|released|new|both|selfpaced|' +
  'publiee?|actif|aktiv|veroffentlicht|sichtbar|publicad[oa]|pubblicato|a[ct]?tiv[oa]|actief|gepubliceerd|已?(发布|上架|上线)|进行中';
const WITHDRAWN =
  'retired|hidden|hide|draft|archived?|deleted|removed|trash(ed)?|unpublished|notpublished|inactive|invisible|' +
  'disabled|unlisted|unavailable|notavailable|private|offline|closed|ended|concluded|completed|expired|cancell?ed|' +
  'withdrawn|discontinued|deprecated|obsolete|suspended|rejected|pending(review)?|(in|under)review|indevelopment|' +
  'brouillon|archivee|inactif|masquee?|entwurf|archiviert|inaktiv|verborgen|borrador|rascunho|bozza|ar(ch|qu)ivad[oa]|' +
  'archiviato|ina[ct]?tiv[oa]|ocult[oa]|inactief|gearchiveerd|草稿|未发布|隐藏|已?(下架|下线|归档|删除)';

const [IS_OFFERED, IS_WITHDRAWN] = [OFFERED, WITHDRAWN].map((words) => new RegExp(`^(${words})$`));

/** Headings under which a yes means on offer, and under which it means retired. */
export const VISIBLE_NAME =
  /^(course)?(is)?(published|active|visible|visibility|live|public|available|enabled|listed|show|sichtbar|aktiv|actif|activo)(flag|ind|yn|(in|on|to)(catalog(ue)?|site|students|learners))?$/;
export const HIDDEN_NAME =
  /^(course)?(is)?(hidden|hide|draft|archived?|deleted|unpublished|inactive|disabled|unlisted|private|discontinued|deprecated|obsolete|visibletostaffonly)(flag|ind|yn|(from|in)(catalog(ue)?|students|learners))?$/;
export const STATUS_NAME =
  /^(course|publish(ing|ed)?|publication|workflow|lifecycle|catalog(ue)?|content|item|post)?(status|state|visibility|availability|statut|状态)$/;
/** Whatever the heading, these words are a status and no subject. */
export const PLAIN_STATUS =
  /^(published|unpublished|draft|archived|retired|inactive|borrador|inactivo|rascunho|bozza|entwurf|brouillon|草稿|已下架)$/i;

/** Whether a word such as `draft` retires a course. Undefined for any other. */
export function statusRetires(value: string): boolean | undefined {
  const word = bareName(unaccented(value));
  return IS_WITHDRAWN.test(word) ? true : IS_OFFERED.test(word) ? false : undefined;
}

/** As above, in a column that may also say yes or no. */
export function retires(value: string, kind: 'status' | 'visible' | 'hidden'): boolean | undefined {
  const flag = flagOf(value);
  if (flag !== undefined) return kind === 'status' ? undefined : flag === (kind === 'hidden');
  // Such a column may hold the date on which the course was archived.
  return statusRetires(value) ?? (kind === 'hidden' && /\d{4}/.test(value) ? /[1-9]/.test(value) : undefined);
}
