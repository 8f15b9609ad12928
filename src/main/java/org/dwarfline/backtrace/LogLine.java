package org.dwarfline.backtrace;

import java.util.function.Supplier;

/**
 * A line that may hold frames.
 *
 * @param number from 1
 * @param text without its ending
 * @param previous gives the last few lines before it
 */
record LogLine(long number, String text, Supplier<String> previous) {}
