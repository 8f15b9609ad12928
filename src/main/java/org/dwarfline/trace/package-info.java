/** Adds debug information to the events of LTTng's user-space tracer, whatever reads them. */
@NullMarked
package org.dwarfline.trace;

import org.jspecify.annotations.NullMarked;
