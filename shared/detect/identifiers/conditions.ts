/** Broad classes of health conditions, known by word stems. The first that fits counts. */
const CLASSES: readonly [english: string, chinese: string, stems: RegExp][] = [
  [
    "a long-term illness",
    "慢性疾病",
    /cancer|carcinoma|sarcoma|melanoma|lymphoma|myeloma|leuka?emia|tumou?r|癌|瘤|白血病/i,
  ],
  [
    "a mental health condition",
    "精神心理疾病",
    /depress|anxiety|bipolar|schizo|psychosis|ptsd|\bocd\b|anorexi|bulimi|(?:panic|eating|personality) disorder|insomnia|addiction|alcoholism|抑郁|焦虑|双相|精神|强迫|躁郁|厌食|失眠/i,
  ],
  [
    "a neurological condition",
    "神经系统疾病",
    /epilep|migraine|alzheimer|parkinson|dementia|sclerosis|autis|adhd|dyslexi|palsy|癫痫|偏头痛|阿尔茨海默|帕金森|痴呆|自闭|多动/i,
  ],
  [
    "an infectious disease",
    "感染性疾病",
    /\bhiv\b|\baids\b|hepatitis|tuberculosis|covid|herpes|syphilis|chlamydia|gonorrh|malaria|\bhpv\b|influenza|\bflu\b|艾滋|[甲乙丙]肝|肝炎|结核|新冠|梅毒|淋病|流感/i,
  ],
  [
    "a cardiovascular condition",
    "心血管疾病",
    /\bheart|hypertensi|blood pressure|arrhythmia|fibrillation|angina|coronary|\bstroke|心脏|冠心|血压|心梗|心衰|心律|中风|脑梗/i,
  ],
  [
    "a metabolic condition",
    "代谢性疾病",
    /diabet|thyroid|obesity|cholesterol|\bgout\b|糖尿|甲亢|甲减|血脂|血糖|痛风|肥胖/i,
  ],
  ["a respiratory condition", "呼吸系统疾病", /asthma|copd|bronchitis|pneumonia|emphysema|apno?ea|哮喘|肺|气管/i],
  [
    "a digestive condition",
    "消化系统疾病",
    /crohn|colitis|co?eliac|\bibs\b|ulcer|gastritis|cirrhosis|\bliver|胃|肠|肝/i,
  ],
  [
    "a musculoskeletal condition",
    "骨骼肌肉疾病",
    /arthritis|osteoporosis|scoliosis|fibromyalgia|back pain|关节|骨|椎|风湿/i,
  ],
  ["an immune condition", "免疫系统疾病", /lupus|psoriasis|eczema|allerg|狼疮|银屑|湿疹|过敏/i],
];

export function conditionClass(value: string): { english: string; chinese: string } | undefined {
  const found = CLASSES.find(([, , stems]) => stems.test(value));
  return found && { english: found[0], chinese: found[1] };
}

/** Stems that need their second word: "Ana has heart" and "Rust has stroke" are about something else. */
const EVERYDAY_WORD = /^(?:heart\w*|stroke\w*|liver\w*|aids|depressed|coronary)$/i;

export const isCondition = (value: string): boolean =>
  !EVERYDAY_WORD.test(value) && conditionClass(value) !== undefined;
