package dev.drover.itest.convergence;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.Ref;
import dev.drover.itest.Site;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiConsumer;

/** Takes the real hub from one world to the next, and notes when. */
record HubWriter(Site hub) {
    void enter(World next, Round round) {
        World last = round.world();
        Duration start = Round.now();
        changed(last.items(), next.items(), (ref, item) -> {
            if (!last.items().containsKey(ref) && (item.sort() == Sort.CLAIM || item.sort() == Sort.JOB)) {
                // A finalizer keeps a deleted claim or Job for a moment.
                eventually(() -> assertThat(hub.has(ref)).isFalse());
            }
            hub.apply(ref, item.body().toString());
        });
        changed(last.policies(), next.policies(), (name, policy) -> hub.apply(Ref.ofPolicy(name), policy.yaml()));
        changed(last.edges(), next.edges(), (name, edge) -> hub.patch(Ref.ofEdge(name), edge.yaml()));
        last.items().keySet().stream()
                .filter(ref -> !next.items().containsKey(ref))
                .filter(ref -> ref.namespace().isEmpty() || next.items().containsKey(Ref.ofNamespace(ref.namespace())))
                .forEach(hub::delete);
        last.policies().keySet().stream()
                .filter(name -> !next.policies().containsKey(name))
                .forEach(name -> hub.delete(Ref.ofPolicy(name)));
        round.states.add(new Round.State(next, start, Round.now()));
    }

    private static <K, V> void changed(Map<K, V> last, Map<K, V> next, BiConsumer<K, V> write) {
        next.forEach((key, value) -> {
            if (!value.equals(last.get(key))) {
                write.accept(key, value);
            }
        });
    }
}
