/** Finds and verifies the files that hold a binary's debug information. */
package org.dwarfline.internal.locate;
