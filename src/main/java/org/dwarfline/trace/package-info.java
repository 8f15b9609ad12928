/** Reads CTF traces, and adds debug information to the events of LTTng's user-space tracer. */
@NullMarked
package org.dwarfline.trace;

import org.jspecify.annotations.NullMarked;
