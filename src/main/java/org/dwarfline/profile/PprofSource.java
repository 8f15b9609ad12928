package org.dwarfline.profile;

import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.format.pprof.Message;

/**
 * A pprof input, kept so that it can be written back with nothing lost.
 *
 * @param locations the numbers that {@link Locations} has for its locations, in their order
 */
record PprofSource(Message profile, IntList locations) {}
