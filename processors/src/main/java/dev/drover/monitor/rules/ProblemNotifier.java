package dev.drover.monitor.rules;

import dev.drover.core.Ticker;
import dev.drover.monitor.rules.ProblemSnapshot.Entry;
import dev.drover.monitor.rules.ProblemSnapshot.Trouble;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one listener has been told of the fleet's problems, and what it has yet to be. */
public final class ProblemNotifier {
    /** A problem's start or end, which has been so since a reading of the ticker. */
    public record News(Trouble trouble, Entry entry, boolean isRecovery, long since) {}

    private final Ticker ticker;
    private final Duration patience;
    private final Map<Trouble, Entry> told = new HashMap<>();
    private Map<Trouble, News> pending = new HashMap<>();

    /** News must last as long as the patience, so that what passes by itself is never told. */
    public ProblemNotifier(Ticker ticker, Duration patience) {
        this.ticker = ticker;
        this.patience = patience;
    }

    /** Returns the problems about which there is news that there was not before. */
    public synchronized Set<Trouble> review(ProblemSnapshot snapshot) {
        Map<Trouble, News> next = new HashMap<>();
        snapshot.troubles().forEach((trouble, entry) -> {
            if (told.replace(trouble, entry) == null) {
                next.put(trouble, news(trouble, entry, false));
            }
        });
        told.forEach((trouble, entry) -> {
            if (snapshot.hasEnded(trouble, entry)) {
                next.put(trouble, news(trouble, entry, true));
            }
        });
        Set<Trouble> fresh = new HashSet<>(next.keySet());
        fresh.removeAll(pending.keySet());
        pending = next;
        return fresh;
    }

    private News news(Trouble trouble, Entry entry, boolean isRecovery) {
        News before = pending.get(trouble);
        return new News(trouble, entry, isRecovery, before == null ? ticker.nanos() : before.since());
    }

    public synchronized Optional<News> about(Trouble trouble) {
        return Optional.ofNullable(pending.get(trouble));
    }

    /** How much longer the news must last before it is told; zero if it is ripe. */
    public Duration waitFor(News news) {
        Duration left = patience.minus(ticker.since(news.since()));
        return left.isNegative() ? Duration.ZERO : left;
    }

    /** The listener has it. No review may have come since {@link #about} gave it. */
    public synchronized void markTold(News news) {
        pending.remove(news.trouble());
        told.compute(news.trouble(), (same, old) -> news.isRecovery() ? null : news.entry());
    }
}
