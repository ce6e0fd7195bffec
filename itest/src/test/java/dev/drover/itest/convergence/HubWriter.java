package dev.drover.itest.convergence;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckpointInterval;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiConsumer;

/** Writes the difference between two {@link HubModel}s to the real hub, and records when that happened. */
record HubWriter(TestCluster hub) {
    void enter(HubModel next, CheckpointInterval round) {
        HubModel last = round.model();
        Duration start = CheckpointInterval.now();
        changed(last.objects(), next.objects(), (ref, hubObject) -> {
            if (!last.objects().containsKey(ref)
                    && (hubObject.kind() == TestKind.CLAIM || hubObject.kind() == TestKind.JOB)) {
                // A finalizer keeps a deleted claim or Job for a moment.
                eventually(() -> assertThat(hub.has(ref)).isFalse());
            }
            hub.apply(ref, hubObject.body().toString());
        });
        changed(last.policies(), next.policies(), (name, policy) -> hub.apply(ObjectRef.ofPolicy(name), policy.yaml()));
        changed(last.edges(), next.edges(), (name, edge) -> hub.patch(ObjectRef.ofEdge(name), edge.yaml()));
        last.objects().keySet().stream()
                .filter(ref -> !next.objects().containsKey(ref))
                .filter(ref ->
                        ref.namespace().isEmpty() || next.objects().containsKey(ObjectRef.ofNamespace(ref.namespace())))
                .forEach(hub::delete);
        last.policies().keySet().stream()
                .filter(name -> !next.policies().containsKey(name))
                .forEach(name -> hub.delete(ObjectRef.ofPolicy(name)));
        round.states.add(new CheckpointInterval.State(next, start, CheckpointInterval.now()));
    }

    private static <K, V> void changed(Map<K, V> last, Map<K, V> next, BiConsumer<K, V> write) {
        next.forEach((key, value) -> {
            if (!value.equals(last.get(key))) {
                write.accept(key, value);
            }
        });
    }
}
