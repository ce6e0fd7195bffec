package dev.drover.store;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The state of every edge, by name. */
public final class EdgeStates {
    private final Map<String, EdgeState> states = new ConcurrentHashMap<>();

    public EdgeState get(String edge) {
        return states.getOrDefault(edge, EdgeState.UNHEARD);
    }

    public void update(String edge, UnaryOperator<EdgeState> change) {
        states.compute(edge, (same, state) -> change.apply(state == null ? EdgeState.UNHEARD : state));
    }

    public void forget(String edge) {
        states.remove(edge);
    }
}
