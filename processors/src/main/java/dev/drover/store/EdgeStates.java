package dev.drover.store;

import dev.drover.model.Health;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** The state of every edge, by name. */
public final class EdgeStates {
    private final Map<String, EdgeState> states = new ConcurrentHashMap<>();
    private final AtomicLong outages = new AtomicLong();

    public EdgeState get(String edge) {
        return states.getOrDefault(edge, EdgeState.UNHEARD);
    }

    public synchronized void update(String edge, UnaryOperator<EdgeState> change) {
        Health before = get(edge).health();
        EdgeState next = change.apply(get(edge));
        states.put(edge, next);
        if ((before.is(Health.State.DOWN) || next.health().is(Health.State.DOWN)) && !before.equals(next.health())) {
            outages.incrementAndGet();
        }
    }

    public synchronized void forget(String edge) {
        states.remove(edge);
        outages.incrementAndGet();
    }

    /** Rises after an edge has gone down or come back, or is down for another reason. */
    long epoch() {
        return outages.get();
    }
}
