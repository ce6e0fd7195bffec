package dev.drover.pull.gateway.protocol;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.format.AgentCopyStatus;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a report as one line: the copy's counter, its status time, and the rest as JSON. Edges that got the
 * same copy differ in the two numbers and mostly agree on the rest, which is therefore parsed and stored once.
 * Thread-safe.
 */
public final class ReportLines {

    private static final int CACHED_CHARS = 16 << 20;

    /** A report without its two numbers, and the forms with them that were last asked for. */
    private static final class SharedReport {
        private static final int FORMS = 64;

        private final AgentCopyStatus plain;

        /** By status time. The values are immutable, so a race only costs a duplicate. */
        private final @Nullable AgentCopyStatus[] forms = new AgentCopyStatus[FORMS];

        SharedReport(AgentCopyStatus plain) {
            this.plain = plain;
        }

        AgentCopyStatus withTimes(long count, long statusTime) {
            int place = Math.floorMod(statusTime, FORMS);
            AgentCopyStatus known = forms[place];
            ObservedCopy observed = known == null ? null : known.observed();
            if (known != null
                    && observed != null
                    && observed.statusTime() == statusTime
                    && observed.provenance().count() == count) {
                return known;
            }
            AgentCopyStatus made = plain.withTimes(count, statusTime);
            forms[place] = made;
            return made;
        }
    }

    private final ValueInterner interner = new ValueInterner();

    private final Cache<String, Optional<SharedReport>> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARS)
            .<String, Optional<SharedReport>>weigher((text, status) -> text.length())
            .expireAfterAccess(Duration.ofMinutes(5))
            .executor(Runnable::run)
            .build();

    public static String write(AgentCopyStatus status) {
        ObservedCopy observed = status.observed();
        String numbers = observed == null ? "0 0 " : observed.provenance().count() + " " + observed.statusTime() + " ";
        return numbers + Json.write(status.withTimes(0, 0).toNamedJson());
    }

    /** Reads the line between two positions of a message. Empty if the line names no possible object. */
    Optional<AgentCopyStatus> read(String message, int start, int end) {
        int first = message.indexOf(' ', start);
        int second = message.indexOf(' ', first + 1);
        if (first < 0 || second < 0 || second >= end) {
            throw new DroverException("a report lacks its counter or its time");
        }
        try {
            long count = Long.parseLong(message, start, first, 10);
            long statusTime = Long.parseLong(message, first + 1, second, 10);
            return parsed.get(message.substring(second + 1, end), this::parse)
                    .map(report -> report.withTimes(count, statusTime));
        } catch (NumberFormatException e) {
            throw new DroverException("a report's counter or time is no number", e);
        }
    }

    private Optional<SharedReport> parse(String text) {
        return AgentCopyStatus.readWithLongName(Json.tryParse(text))
                .map(status -> text.length() > AgentCopyStatus.MAX_CHARS
                        ? AgentCopyStatus.unreadable(status.key(), status.digest())
                        : status.interned(interner))
                .map(SharedReport::new);
    }
}
