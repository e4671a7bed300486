package model

// RuleAmbiguousRemoval names the rule for a removal that one engine takes for a deletion, and another does not.
const RuleAmbiguousRemoval = "ambiguous-removal"
