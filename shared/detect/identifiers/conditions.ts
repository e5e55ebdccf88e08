/** Broad classes of health conditions, known by word stems. The first that fits counts. */
const CLASSES: readonly RegExp[] = [
  // Long-term illness
  /cancer|carcinoma|sarcoma|melanoma|lymphoma|myeloma|leuka?emia|tumou?r|癌|瘤|白血病/i,
  // Mental health condition
  /depress|anxiety|bipolar|schizo|psychosis|ptsd|\bocd\b|anorexi|bulimi|(?:panic|eating|personality) disorder|insomnia|addiction|alcoholism|抑郁|焦虑|双相|精神|强迫|躁郁|厌食|失眠/i,
  // Neurological condition
  /epilep|migraine|alzheimer|parkinson|dementia|sclerosis|autis|adhd|dyslexi|palsy|癫痫|偏头痛|阿尔茨海默|帕金森|痴呆|自闭|多动/i,
  // Infectious disease
  /\bhiv\b|\baids\b|hepatitis|tuberculosis|covid|herpes|syphilis|chlamydia|gonorrh|malaria|\bhpv\b|influenza|\bflu\b|艾滋|[甲乙丙]肝|肝炎|结核|新冠|梅毒|淋病|流感/i,
  // Cardiovascular condition
  /\bheart|hypertensi|blood pressure|arrhythmia|fibrillation|angina|coronary|\bstroke|心脏|冠心|血压|心梗|心衰|心律|中风|脑梗/i,
  // Metabolic condition
  /diabet|thyroid|obesity|cholesterol|\bgout\b|糖尿|甲亢|甲减|血脂|血糖|痛风|肥胖/i,
  // Respiratory condition
  /asthma|copd|bronchitis|pneumonia|emphysema|apno?ea|哮喘|肺|气管/i,
  // Digestive condition
  /crohn|colitis|co?eliac|\bibs\b|ulcer|gastritis|cirrhosis|\bliver|胃|肠|肝/i,
  // Musculoskeletal condition
  /arthritis|osteoporosis|scoliosis|fibromyalgia|back pain|关节|骨|椎|风湿/i,
  // Immune condition
  /lupus|psoriasis|eczema|allerg|狼疮|银屑|湿疹|过敏/i,
];

/** The place of a condition's class in the list, or -1. */
export const conditionClass = (value: string): number => CLASSES.findIndex((stems) => stems.test(value));

/** Stems that need their second word: "Ana has heart" and "Rust has stroke" are about something else. */
const EVERYDAY_WORD = /^(?:heart\w*|stroke\w*|liver\w*|aids|depressed|coronary)$/i;

export const isCondition = (value: string): boolean => !EVERYDAY_WORD.test(value) && conditionClass(value) >= 0;
