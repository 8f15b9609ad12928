/** Index files: a binary's frames, saved. docs/reference/index-format.md gives the format. */
package org.dwarfline.internal.index;
