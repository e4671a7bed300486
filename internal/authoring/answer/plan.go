package answer

// A StackPlan shows one root template: what an update would do, and a picture of it.
type StackPlan struct {
	// Template is the root's path from the workspace's folder.
	Template string
	// Deployments has an entry for each way in which the template is deployed.
	Deployments []Deployment
	// Notes say what could not be checked, and why.
	Notes []string
	// Mermaid is the picture, as the text of a flowchart.
	Mermaid string
}

// A Deployment is the plan of a template with some environments. Every text is plain, and on one line.
type Deployment struct {
	// Title names the stack and its environments, and Verdict sums the plan up.
	Title, Verdict string
	// Entries are worst first.
	Entries []PlanEntry
}

// A PlanEntry is a change, an error that stands in the way of the update, or something that was not examined.
type PlanEntry struct {
	// Location is the edit that is the cause, or else the resource. It is zero if neither is in the new version.
	Location
	Severity Severity
	// Subject is a resource's address, or a file. Outcome follows it: "will be replaced".
	Subject, Outcome string
	Reasons          []string
}
