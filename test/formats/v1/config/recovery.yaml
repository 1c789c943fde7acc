version: 1
weights: {quality: 1, cost: 0.3, risk: 0.2, model: 0.15}
temperature: 0.02
thresholds: {leave_main: 0.5, give_up: 0.99}
recurrence: 0.1
trap_minutes: 60
errors:
  grasp_failed:
    description: it slipped
    signs: [gripper]
    severity: 0.3
    lasts: 0.2
    blames: effect
    try_with: [{approach: 1.5}]
    remedies: [retry, replan]
  timeout: {description: x, signs: [silent], severity: 1, lasts: 0.5}
  hardware_fault: {description: x, signs: [alarm], severity: 1, lasts: 0.5}
  script_parsing_error: {description: x, signs: [refused], severity: 1, lasts: 0.5}
  effect_missing: {description: x, signs: [claimed], severity: 1, lasts: 0.5}
  path_blocked: {description: x, signs: [base], severity: 1, lasts: 0.5}
  resource_exhausted: {description: x, signs: [battery_flat], severity: 1, lasts: 0.5}
  object_not_found: {description: x, signs: [lost_sight], severity: 1, lasts: 0.5}
  precondition_violated: {description: x, signs: [link_broken], severity: 1, lasts: 0.5}
  strategy_error: {description: x, severity: 1, lasts: 0.5, recoverable: false}
