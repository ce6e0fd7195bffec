package dev.drover.itest.convergence.model;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/**
 * The one rollout window of the test. It is open in UTC and closed twelve hours east of it, for at least ten hours from
 * the start of the test, so a change of an edge's time zone opens or closes it.
 */
final class TestWindow {
    static final String CLOSED_ZONE = "Etc/GMT-12";

    /** The field of a policy's {@code rollout}. */
    static final String YAML = "windows: [{start: '0 %d * * *', duration: 12h}]"
            .formatted(ZonedDateTime.now(ZoneOffset.UTC).minusHours(1).getHour());

    private TestWindow() {}
}
