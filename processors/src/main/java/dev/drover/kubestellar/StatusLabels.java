package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.Markup;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.StatusWish;
import dev.drover.model.Subject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The labels that tell, on a hub object, whose status it shows. */
final class StatusLabels {
    static final String COUNT = "kubestellar.io/executing-count";
    static final String SINGLETON = "managed-by.kubestellar.io/singletonstatus";
    static final String MULTI = "managed-by.kubestellar.io/multiwecstatus";

    private static final List<String> ALL = List.of(COUNT, SINGLETON, MULTI);

    /**
     * What the dialect's policies ask of one object's status.
     *
     * @param edges how many they send it to
     */
    record Request(List<ObjectKey> policies, Modulation modulation, int edges) {
        /** Empty while that is in doubt. */
        static Optional<Request> of(HubObject object, FleetState fleet) {
            return fleet.hub()
                    .subject(object)
                    .flatMap(subject -> fleet.askers(object).map(askers -> of(subject, askers, fleet)));
        }

        private static Request of(Subject subject, List<Policy> askers, FleetState fleet) {
            List<BindingPolicy> own = BindingPolicy.among(askers).toList();
            Set<String> edges = new HashSet<>();
            own.forEach(policy -> edges.addAll(fleet.choice(policy).edges()));
            return new Request(
                    own.stream().map(Policy::key).toList(),
                    own.stream().map(policy -> policy.modulation(subject)).reduce(Modulation.NONE, Modulation::or),
                    edges.size());
        }

        /** Whether only a singleton's status is asked for, and there is not exactly one edge. */
        boolean lacksSingleton() {
            return modulation.statusWish() == StatusWish.OF_ONE_EDGE && edges != 1;
        }

        /** The object may show no status, or that of a Propagation's edges too. */
        Map<String, String> labels(int edgesShown) {
            Map<String, String> labels = new HashMap<>();
            if (modulation.wantsSingleton()) {
                labels.put(COUNT, Integer.toString(edges));
            }
            if (edges > 0 && edgesShown > 0) {
                labels.put(edgesShown == 1 ? SINGLETON : MULTI, "true");
            }
            return labels;
        }
    }

    private StatusLabels() {}

    static boolean areOn(HubObject object) {
        return ALL.stream().anyMatch(object.labels()::containsKey);
    }

    static void takeOff(ObjectNode copy) {
        Markup.takeOff(copy, "labels", ALL::contains);
    }

    static Amendment amend(HubObject object, FleetState fleet) {
        Request request = fleet.hub().isSettled() ? Request.of(object, fleet).orElse(null) : null;
        if (request == null) {
            return new Amendment.Wait();
        }
        Markup markup = new Markup(object);
        markup.labels().remove(ALL);
        request.labels(fleet.edgesShownBy(object)).forEach(markup.labels()::put);
        return markup.amendment(request.policies());
    }
}
