package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.itest.Fleet;
import dev.drover.itest.Ref;
import dev.drover.itest.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the servers hold: all with one of the test's names, and all of its kinds that has a mark of Drover's. */
record Snapshot(Map<Ref, JsonNode> hub, Map<Spot, JsonNode> edges) {
    static final Snapshot EMPTY = new Snapshot(Map.of(), Map.of());

    static Snapshot of(Fleet fleet) {
        Map<Spot, JsonNode> edges = new HashMap<>();
        for (Site edge : fleet.edges) {
            read(edge).forEach((ref, object) -> edges.put(new Spot(edge.name(), ref), object));
        }
        Map<Ref, JsonNode> hub = read(fleet.hub);
        hub.putAll(list(fleet.hub, Ref.ofPolicy("")));
        hub.putAll(list(fleet.hub, Ref.ofEdge("")));
        return new Snapshot(hub, edges);
    }

    JsonNode at(Spot spot) {
        return edges.getOrDefault(spot, MissingNode.getInstance());
    }

    Stream<Spot> copies(Marks marks) {
        return edges.keySet().stream().filter(spot -> marks.isOurs(spot.ref(), at(spot)));
    }

    JsonNode onHub(Ref ref) {
        return hub.getOrDefault(ref, MissingNode.getInstance());
    }

    /** Whether an edge shows WithdrawalHeld. {@link BrakeChecks} checks that it has cause to. */
    boolean isBraked(String edge) {
        return Fleet.claims(onHub(Ref.ofEdge(edge)), "WithdrawalHeld");
    }

    /** Whether the brake keeps an unwanted copy. It holds no drain, and no copy that is to be released. */
    boolean isHeldByTheBrake(Spot spot) {
        return isBraked(spot.edge())
                && !onHub(Ref.ofEdge(spot.edge())).at("/spec/drain").asBoolean()
                && Marks.annotation(at(spot), Marks.REMOVAL).equals(Removal.DELETE.word);
    }

    /** The edges that a policy says it has chosen. {@link Choices} checks that it was free to. */
    List<String> chosenBy(Policy policy) {
        return onHub(Ref.ofPolicy(policy.name()))
                .at("/status/clusters")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static Map<Ref, JsonNode> read(Site site) {
        Map<Ref, JsonNode> objects = new HashMap<>();
        for (Sort sort : Sort.values()) {
            objects.putAll(list(site, sort.ref("", "")));
        }
        objects.entrySet().removeIf(each -> !matters(each.getKey(), each.getValue()));
        return objects;
    }

    private static boolean matters(Ref ref, JsonNode object) {
        boolean isMarked = Marks.hasAnOwner(ref, object)
                || !Marks.label(object, Marks.RELEASED_BY).isEmpty();
        boolean isNamed = ref.namespace().startsWith(Sort.PREFIX) || ref.name().startsWith(Sort.PREFIX);
        return isMarked || (isNamed && !ref.name().equals("kube-root-ca.crt"));
    }

    private static Map<Ref, JsonNode> list(Site site, Ref like) {
        Map<Ref, JsonNode> objects = new HashMap<>();
        for (JsonNode object : site.listLike(like)) {
            String namespace = object.at("/metadata/namespace").asText();
            String name = object.at("/metadata/name").asText();
            objects.put(new Ref(like.apiVersion(), like.kind(), namespace, name), object);
        }
        return objects;
    }
}
