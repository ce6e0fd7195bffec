package dev.drover.dialect.kubestellar;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.StatusReturnMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps KubeStellar's labels on a hub object, which say from how many edges the object's status comes. */
final class StatusLabels {
    static final String COUNT = "kubestellar.io/executing-count";
    static final String SINGLETON = "managed-by.kubestellar.io/singletonstatus";
    static final String MULTI = "managed-by.kubestellar.io/multiwecstatus";

    static final List<String> ALL = List.of(COUNT, SINGLETON, MULTI);

    /** What KubeStellar's policies request of one object's status, and to how many edges they send the object. */
    record Request(List<ObjectKey> policies, DownsyncModulation modulation, int edges) {
        /** Empty while the policies or their edges are unknown. */
        static Optional<Request> of(HubObject object, DialectContext context) {
            Optional<SelectionCandidate> candidate = context.hub().candidate(object);
            return candidate.flatMap(each -> context.statusRequesters(object).map(all -> of(each, all, context)));
        }

        private static Request of(SelectionCandidate candidate, List<Policy> requesters, DialectContext context) {
            List<BindingPolicy> own = BindingPolicy.among(requesters).toList();
            Set<String> edges = new HashSet<>();
            own.forEach(policy -> edges.addAll(context.decision(policy).edges()));
            DownsyncModulation merged = DownsyncModulation.merge(own.stream().map(each -> each.modulation(candidate)));
            return new Request(own.stream().map(Policy::key).toList(), merged, edges.size());
        }

        /** Whether only singleton status is requested, and there is not exactly one edge. */
        boolean lacksSingleton() {
            return modulation.returnMode() == StatusReturnMode.SINGLE_EDGE && edges != 1;
        }

        /** The count can differ from {@code edges}: the object may show no status, or a Propagation's edges too. */
        Map<String, String> labels(int statusEdges) {
            Map<String, String> labels = new HashMap<>();
            if (modulation.wantsSingleton()) {
                labels.put(COUNT, Integer.toString(edges));
            }
            if (edges > 0 && statusEdges > 0) {
                labels.put(statusEdges == 1 ? SINGLETON : MULTI, "true");
            }
            return labels;
        }
    }

    private StatusLabels() {}

    static boolean areOn(HubObject object) {
        return ALL.stream().anyMatch(object.labels()::containsKey);
    }

    static HubWrite nextWrite(HubObject object, DialectContext context) {
        Request request =
                context.hub().hasSynced() ? Request.of(object, context).orElse(null) : null;
        if (request == null) {
            return new HubWrite.Wait();
        }
        MetadataPatch patch = new MetadataPatch(object);
        patch.labels().remove(ALL);
        request.labels(context.statusEdgeCount(object)).forEach(patch.labels()::put);
        return patch.toWrite(request.policies());
    }
}
