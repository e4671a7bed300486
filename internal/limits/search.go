package limits

// These bound the search for losses under other parameter values. A resource that is left at one is reported as "may".
const (
	// Trials is how many plans that lose nothing are made for one resource.
	Trials = 64
	// TrialsInStack is how many are made for one stack, after which each further resource gets only one.
	TrialsInStack = 256
	// SearchSteps is how many terms are evaluated to choose the values for one resource.
	SearchSteps = 200_000
	// SearchWork is the Work of all the plans together.
	SearchWork = 4 * Work

	// Where a platform works out its own terms, a formula is seldom wrong and a plan is dear, so the bounds are lower.

	// TrialsOfParts is how many plans that lose nothing are made for one resource. Past SearchWorkOfParts it is one.
	TrialsOfParts     = 24
	SearchWorkOfParts = Work / 4
	// SearchStepsInStack is how many terms are evaluated for a stack, after which each further resource gets few.
	SearchStepsInStack = 4 * SearchSteps
)
