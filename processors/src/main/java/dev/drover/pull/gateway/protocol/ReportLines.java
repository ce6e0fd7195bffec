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

/**
 * Reads and writes a report as one line: the copy's counter, its status time, and the rest as JSON. Edges that got the
 * same copy differ in the two numbers and mostly agree on the rest, which is therefore parsed and stored once.
 * Thread-safe.
 */
public final class ReportLines {

    private static final int CACHED_CHARS = 16 << 20;

    private final ValueInterner interner = new ValueInterner();

    private final Cache<String, Optional<AgentCopyStatus>> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARS)
            .<String, Optional<AgentCopyStatus>>weigher((text, status) -> text.length())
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
                    .map(status -> status.withTimes(count, statusTime));
        } catch (NumberFormatException e) {
            throw new DroverException("a report's counter or time is no number", e);
        }
    }

    private Optional<AgentCopyStatus> parse(String text) {
        return AgentCopyStatus.readNamed(Json.tryParse(text))
                .map(status -> text.length() > AgentCopyStatus.MAX_CHARS
                        ? AgentCopyStatus.unreadable(status.key(), status.digest())
                        : status.interned(interner));
    }
}
