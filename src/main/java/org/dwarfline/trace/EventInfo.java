package org.dwarfline.trace;

import org.jspecify.annotations.Nullable;

/**
 * The debug information of an event.
 *
 * @param ip for where the event was recorded
 * @param addr for the function that a function-tracing event entered or left; null for other events
 * @param callSite for the call of that function; null if the event has none
 */
public record EventInfo(
        DebugInfo ip, @Nullable DebugInfo addr, @Nullable DebugInfo callSite) {}
