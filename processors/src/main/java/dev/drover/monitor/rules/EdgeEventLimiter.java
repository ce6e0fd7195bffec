package dev.drover.monitor.rules;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.monitor.rules.ConditionEvents.Notice;
import dev.drover.report.rules.Conditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Limits the Events of a large fleet's EdgeClusters. Of the edges whose condition takes the same status and reason
 * within a few seconds, the first get an Event each, and the others share one. Any thread may call it.
 */
public final class EdgeEventLimiter {
    static final Duration WINDOW = Duration.ofSeconds(10);
    static final int SINGLE_EVENTS = 5;

    /** The notice that stands for several edges, and the EdgeCluster that gets its Event. */
    public record SharedNotice(HubObject edge, Notice notice) {}

    private record ConditionState(String type, String status, String reason) {}

    /** The edges that have taken one state of a condition since the window began. */
    private static final class Window {
        final long began;
        final SortedSet<String> unannounced = new TreeSet<>();
        Optional<SharedNotice> firstUnannounced = Optional.empty();
        int announced;

        Window(long began) {
            this.began = began;
        }
    }

    private final Ticker ticker;

    @GuardedBy("this")
    private final Map<ConditionState, Window> windows = new LinkedHashMap<>();

    public EdgeEventLimiter(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Whether a notice gets an Event of its own. If not, {@link #takeShared} will cover it. */
    public synchronized boolean admit(HubObject edge, Notice notice) {
        ConditionState state = new ConditionState(
                Conditions.type(notice.condition()),
                notice.condition().path("status").asText(),
                Conditions.reason(notice.condition()));
        Window window = windows.computeIfAbsent(state, same -> new Window(ticker.nanos()));
        if (window.announced < SINGLE_EVENTS) {
            window.announced++;
            return true;
        }

        if (window.unannounced.isEmpty()) {
            window.firstUnannounced = Optional.of(new SharedNotice(edge, notice));
        }
        window.unannounced.add(edge.key().name());
        return false;
    }

    /** Ends the windows whose time is up, and returns a notice for each that had edges without an Event. */
    public synchronized List<SharedNotice> takeShared() {
        List<SharedNotice> shared = new ArrayList<>();
        for (ConditionState state : List.copyOf(windows.keySet())) {
            Window window = windows.get(state);
            if (window != null && ticker.hasPassed(WINDOW, window.began)) {
                windows.remove(state);
                window.firstUnannounced.ifPresent(first -> shared.add(onBehalfOf(first, window.unannounced)));
            }
        }
        return shared;
    }

    private static SharedNotice onBehalfOf(SharedNotice first, SortedSet<String> edges) {
        String name = first.edge().key().name();
        String scope = edges.size() == 1
                ? " on " + name
                : " on " + edges.size() + " edges (" + MessageText.firstFew(edges) + "). On " + name;
        return new SharedNotice(
                first.edge(),
                new Notice(first.notice().condition(), first.notice().isWarning(), scope));
    }
}
