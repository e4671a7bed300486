package engine

// Plan is what an update would do to a stack.
type Plan struct {
	// Base names the old version: "HEAD", say.
	Base string
	// Absent means that the old version has no such stack, and Broken that it has errors.
	Absent, Broken bool
	// Rejected means that the platform would turn the update down before it starts. Where old findings are left
	// out, Check does not set it for a stack that the change does not touch.
	Rejected bool
	// Changes lists the resources that change, each before those that it holds.
	Changes []Change
	// Elsewhere lists the losses that happen only if parameters that nothing sets have other values than their defaults.
	Elsewhere []Change
	// Unexamined is what the edit touches or feeds in this stack, with an effect that Changes may not show.
	Unexamined []Unexamined
}

// Action is what an update does to a resource.
type Action string

// The actions.
const (
	Create     Action = "create"
	Update     Action = "update"
	Replace    Action = "replace"
	MayReplace Action = "may-replace"
	Delete     Action = "delete"
	Forbidden  Action = "forbidden"
	// Forget means that the resource leaves the stack, and is not destroyed.
	Forget Action = "forget"
)

// Change is what an update does to one resource.
type Change struct {
	// Address joins resource names, through nested stacks and groups, with "/". Terraform has its own spelling.
	Address, Type string
	Action        Action
	// Location is the resource's name.
	Location Location
	// Rebuild marks an update that wipes what the resource holds.
	Rebuild bool
	// Partial marks a Rebuild that leaves the resource as it is but for what Loses names.
	Partial bool
	// Blocked marks a resource that is Forbidden because it cannot be created.
	Blocked bool
	// Protected marks a resource that is Forbidden because an option of its own refuses its loss up front.
	Protected bool
	// Retained means that a policy spares the old resource.
	Retained bool
	// RenamedTo is the address of the new resource that a deleted one looks like.
	RenamedTo string
	// Loses says what is lost with the resource: "its data".
	Loses   string
	Reasons []Reason
	// Where is set in Plan.Elsewhere: parameter values that bring the change about, with "***" for a secret one.
	// It is empty if the search for them reached a limit. When says the same in words.
	Where map[string]string
	When  string
}

// Reason is one cause of a Change.
type Reason struct {
	Property, Message string
	// Old and New are the values in brief. They never show a secret.
	Old, New string
	// Forces marks what an update in place cannot do, and Remedy is the way out, if any.
	Forces bool
	Remedy string
	// Edit is what was edited, and Chain leads from there to the resource. Edit may have no path.
	Edit  Location
	Chain []Related
}
