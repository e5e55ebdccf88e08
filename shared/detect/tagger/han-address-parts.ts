// Patterns for simplified characters. Each runs on a slice of at most three reaches, so its cost is bounded.

export const REACH_UNITS = 48;

const NUMBER = "(?:[0-9０-９]{1,5}(?:[-－之、][0-9]{1,4})?|[一二三四五六七八九十百零〇]{1,5})";
const PART = "[\\u4e00-\\u9fffA-Za-z0-9０-９#－—·-]";
const ROAD =
  "(?:(?<![条线思走铁])路|街|[^知味报频渠轨通赛难]道|巷|弄|胡同|条|里|村|屯|庄|营|园|苑|区|段|桥|门外?|城|湾)";
const ESTATE = "(?:花园|大厦|公寓|广场|中心|苑|园|城|村|里|庭|府|湾|期|区)";
const INDOORS = `(?:[A-Za-z]?${NUMBER}|[A-Za-z])(?:号楼|号院|栋|幢|座|单元|楼|层|室)`;
const ROOM = "[A-Za-z]?[0-9][0-9A-Za-z-]{0,5}(?![0-9])";
const COPULA = "[就也都]?(?:是在|是|在|为|位于|改为|改成|改到|[:：])[:：，, ]{0,2}";

/** The core of an address: a road and a number, or an estate and a building; else a road or village in a district. */
export const NUMBERED = new RegExp(
  `${ROAD}[东西南北中甲乙丙丁副]{0,2} ?${NUMBER} ?(?:号(?![线门机出])|弄|巷)|${ESTATE}${INDOORS}`,
);
export const NESTED =
  /[^小社景地市学校园][区县市].{0,12}?[^高铁道线公走马思网电出套一的条逛上](?:路|街|大道|胡同|巷|村)(?![线由径程上])|[区县].{1,6}[镇乡]/;

/** The rest of a label, from its 址, and what comes before it when the address is not a place's. */
export const LABEL = new RegExp(`^址${COPULA}`);
export const OTHER_ADDRESS =
  /(?:[A-Za-z]|邮箱|邮件|下载|链接|网[站页络]|内存|服务器|钱包|接口|仓库|项目|图片|视频|代理|访问|请求) ?地$/;
export const QUESTION = /什么|哪|多少/;
export const PLACE_WORD = /[路街巷村镇乡区县号楼层门桥园厦侧]|大道|胡同|广场|中心/;

/** Words that announce an address, and the last word of a clause that cannot be in one. */
export const INTRODUCED = new RegExp(`(?:(?:地址|住址|地点)${COPULA}|住在|家住|现住|[寄送][到往至]|搬到|位于)$`);
export const LEAD_IN = /^.*(?:[是在于到至往的了给从去住离和与跟寄送为]|地址)/;

/** What may follow the core, up to the last word that an address can end with, and the words that cut it short. */
export const TAIL = new RegExp(
  `^${PART}{0,40}(?:[路街巷弄村镇乡号楼层室座栋幢院园苑厦内口侧旁角端段桥门馆店米处]|大道|胡同|单元|广场|中心|小区|公寓|对面|隔壁|[路街口米角][东西南北]{1,2}|[楼层元座栋幢号]${ROOM})`,
);
export const STOP =
  /[的是了吗呢吧啊哦呀请我你您他她们这那很还也就要]|电话|手机|联系|邮编|收件|评分|营业|开会|见面|签收|举行|办理|可以|有[一个]/;

/** Directions after the address, in brackets or as a clause of their own. */
export const NOTE = /^ ?[(（][^()（）\n]{1,40}[)）]/;
export const DIRECTIONS = new RegExp(
  `^[，,、 ](?:近${PART}{2,16}|${PART}{0,20}(?:对面|[东西南北][侧角]|路[东西南北]|[0-9]米|交叉口|${INDOORS}|[园院场厦]内))(?!${PART})`,
);

/** The unbroken text on either side of an anchor. A space breaks it, except beside a number. */
const RUN = `(?:${PART}| (?=[0-9号])|(?<=[市区县]) ){0,${REACH_UNITS}}`;
export const RUN_BEFORE = new RegExp(`${RUN}$`);
export const RUN_AFTER = new RegExp(`^${RUN}`);
