// Which terms can follow "it is about". The others still show that two courses are alike.
import { unaccented } from '../reader/enrolments/dates.js';
import { isModifier, isStopWord } from './stop-words.js';

/** Sales talk and words about the course itself. They spoil a phrase too, as in "stunning websites". */
const PRAISE = `10x 1st 2nd 3rd academy accelerate accredited achieve actual advance award awesomesauce beautiful begin
bestselling blueprint boost brief camp common consistent crucial definite demo depth detailed dummies dummy efficient
effortless enhance entire everyday everywhere excellent exclusive extreme fantastic favorite favourite freaking gentle
genius guaranteed guru handy helpful honest hot huge ideal ignite incredible insane insider instant interesting
jumpstart kickstart killer latest lite magic massive maximize maximum meaningful mega million mini must newbie nice ninja
noob novice official painless popular premium prior profitable proper proven rapid recent revealed rockstar serious
skyrocket smarter solid special starter stunning successful super supercharge superstar thousand total tremendous true
ultimatum ultra unique unleash unlock unofficial updated valuable vital win winning wonderful
advice assignment attend curriculum enrol enroll enrollment enrolment homework instruction lab mooc prerequisite quiz
syllabus udemy coursera edx
avance avanzado avancado basica basico basicos completo crea crear criar crie dicas domina ejercicios essentiel experto facil
facilmente fundamentos gratis guia hacia hasta iniciacion initiation intermediario intermedio introducao introduccion
maestro maitriser paso pasos passo pode practica practico practicos pratica pratico pratique primeros questo rapido`;

/** Alone they could be said of any course, but they may be part of a subject, as in "risk analysis". */
const GENERAL = `ability assign driven guy overcome promote weekly act action active activity adjust administer answer application approach area aspect assess auto
automatic avoid background base benefit box break bring broad browse building calculate care case category challenge
check classify clear co collect combine compare component configure connect consider contain content context continuous
control convert copy core correct creation critical current custom customise customize daily date deal deep default
define delete deliver demonstrate describe detail determine develop development difference difficult direct discovery
discuss display drop duplicate dynamic early earn edit effect element emphasis enable engage enjoy enrich ensure enter
establish evaluate examine exist experience exploration external extra factor feel field figure fill final finish fix flat
focus form front gain generate goal ground grow half handle happen hard hidden high hold idea identify implement
important increase independent individual info information inner insert insight install integrate internal involve issue
item join key kind large launch lead leave life line list little live local locate long lose loud low lower main maintain
major matter mean method mode modify move multi multiple name navigate necessary non normal object obtain operate
opportunity order organise organize original outside pack participant participate people perform person personal
personalise personalize pick place plan play point power practitioner pre prep preparation prepare prevent primary problem
process produce professional program purpose question raise range reach read reason receive regular related remove
replace reply request require resource respond result review role rule run save selection self send sent service setting
setup share short side single situation small smart solution solve source stage standard stay step stop strategy strong
style subject success successfully support system tactic talk tap task technical tell theory think tool transfer turn
type universal update upgrade usage user value variety view whole wide world write
技术 理论 方法 分析 系统 科学 现代 大学 中国 中华 世界 国际 生活 高等 普通 基本 简明 综合 核心 经典 实践 实务 实战 案例 研究
发展 知识 能力 问题 内容 系列 平台 时代 未来 价值 理念 历程 启示 奥秘 之道 走进 走近 探索 欣赏 鉴赏 赏析 导引 概说 概览
概述 概况 简史 宝典 大师 名家 趣味 身边 成功 伟大 提升 培养 训练 开启 实现 需要 处理 操作 制作 开发 计算 公共 传统 多元
基于 什么 备考 课堂 面对面 混合式 面对 第一 第二 第三 第四 大学生 研究生 清华 清华大学 情况 自动 动态 计划 服务 业务`;

const [IS_PRAISE, IS_GENERAL] = [PRAISE, GENERAL].map((words) => new Set(words.split(/\s+/)));

const HAN = /^\p{sc=Han}+$/u;
/** The characters that complete a word, as in 数据库 and 大数据. Any other lone one is a piece of the next word. */
const [HAN_SUFFIX, HAN_PREFIX] = [/^[学论史法库车语性]$/, /^[大微云]$/];
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** Itself, and what it would be without an English ending. */
function stemsOf(word: string): string[] {
  const stem = word.replace(/(ie[sd]|e?s|ed|ing|er|est)$/, '');
  return [word, stem, `${stem}e`, `${stem}y`, stem.replace(/(.)\1$/, '$1')];
}

/** Their -ing and -er forms are subjects in their own right. */
const TRADES = /^(programm|develop|writ|edit|read|plann|lead|build|serv|comput|brows|fram)(ing|ers?)$/;

function isGeneral(word: string): boolean {
  if (TRADES.test(word)) return false;
  // A participle or an adverb only describes.
  if (/^\p{L}{2,}[^e]ed$|(al|ful|ive|ous|ent|ant|ate|ect|ote)ly$/u.test(word) || isModifier(word))
    return true;
  return isStopWord(word) || stemsOf(word).some((stem) => IS_GENERAL.has(stem));
}

function isPraise(word: string): boolean {
  return (
    IS_PRAISE.has(word) ||
    IS_PRAISE.has(word.replace(/s$/, '')) ||
    /^(part|vol|step|day)\d+$|^\d+(hr|min)s?$/.test(word)
  );
}

function isWholeHan(words: string[]): boolean {
  if (words.length !== 2) return words.length === 1;
  const [first, second] = words;
  if (first.length > 1) return second.length > 1 || HAN_SUFFIX.test(second);
  return second.length > 1 && HAN_PREFIX.test(first);
}

/** `term` is one that `TermSplitter` gave. */
export function namesSubject(term: string): boolean {
  if (HAN.test(term)) {
    const words = Array.from(segmenter.segment(term), ({ segment }) => segment);
    return isWholeHan(words) && !term.endsWith('的') && !words.every(isGeneral);
  }
  const words = unaccented(term).split(' ');
  if (words.some(isPraise)) return false;
  // "Problem solving" and "time management" are subjects, though none of their words is.
  return words.length > 1 || !isGeneral(words[0]);
}
