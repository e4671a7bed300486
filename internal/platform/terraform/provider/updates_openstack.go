package provider

import "stack-lint/internal/types/rule/edit"

func addOpenStack(t updateTable) {
	t.add("openstack_blockstorage_volume", onlyGrows("size"))
	// The first major version replaces the server for these, and later ones have Nova rebuild it.
	t.add("openstack_compute_instance",
		edit.On("image_id image_name personality", edit.Rebuilt("cannot be updated without a rebuild")))
}
