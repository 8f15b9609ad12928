package org.dwarfline.table;

import org.dwarfline.object.DebugSections;
import org.dwarfline.shim.Handle;

/**
 * Where a unit's entries are read from: the binary's own DWARF, or a split unit.
 *
 * @param unit the unit's id for this handle
 * @param root the id of its root entry
 */
record Entries(Handle handle, DebugSections sections, long unit, long root, boolean isSplit) {}
