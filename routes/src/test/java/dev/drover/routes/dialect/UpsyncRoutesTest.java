package dev.drover.routes.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.routes.support.KcpRouteTestBase;
import dev.drover.routes.support.MemoryHub;
import dev.drover.spi.EdgeLocalObjects;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Checks the hub's mirrors of an edge's volumes. The test fills the cache in place of the edges' watches. */
class UpsyncRoutesTest extends KcpRouteTestBase {
    private static final String UPSYNC_ENABLED = "{drover.dev/upsync: PersistentVolumes}";
    private static final String DISK = "PersistentVolume//disk";

    /** Makes an edge offer these volumes, each given as a name and a UID. */
    private void offer(String edge, boolean isComplete, String... volumes) {
        String key = keyOf(edge);
        Map<ObjectKey, CanonicalJson> objects = new HashMap<>();
        for (String volume : volumes) {
            ObjectNode object = MemoryHub.yaml("""
                    apiVersion: v1
                    kind: PersistentVolume
                    metadata:
                      name: %s
                      uid: %s
                      labels: {state.workload.kcp.io/%s: Upsync, internal.workload.kcp.io/cluster: '%<s', zone: x}
                    spec: {csi: {volumeHandle: %2$s}}
                    status: {phase: Bound}
                    """.formatted(volume.split(" ")[0], volume.split(" ")[1], key));
            objects.put(ObjectKey.of(object), CanonicalJson.of(object));
        }
        EdgeLocalObjects.Selector interest = new EdgeLocalObjects.Selector(Kind.VOLUME, STATE + key, "Upsync");
        wiring.edgeLocalCache.put(edge, new EdgeLocalObjects(interest, objects, isComplete, Optional.empty()));
    }

    private void mirrorDisk() {
        target("a", UPSYNC_ENABLED, "{}");
        offer("a", true, "disk one");
        expect(DISK, "/status", "{phase: Bound}");
    }

    @Test
    void aMirrorIsRepairedAndIsNeitherSentToEdgesNorStrippedOfItsStatus() {
        hub.ledger.add(Kind.VOLUME);
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{kinds: [PersistentVolume]}]}");
        mirrorDisk();
        ObjectNode edited = (ObjectNode) hub.get(DISK);
        edited.withObjectProperty("metadata").remove("labels");
        edited.setAll(
                MemoryHub.yaml("{spec: {csi: {volumeHandle: one}, mountOptions: [ro]}, status: {phase: Failed}}"));

        hub.put(DISK, edited.toString());

        expect(DISK, "/status", "{phase: Bound}");
        expect(DISK, "/spec", "{csi: {volumeHandle: one}}");
        expect(DISK, "/metadata/labels", "{%s: Upsync, zone: x}".formatted(STATE + keyOf("a")));
        expectCondition(TARGET + "a", "Upsynced", "True", "Upsynced");
        expectCondition(POLICY, "Applied", "False", "NoObjects");
        assertThat(edges.writes).isEmpty();
    }

    @Test
    void onlyACompleteListingDeletesAMirror() {
        mirrorDisk();

        offer("a", false, "later two");
        expect("PersistentVolume//later", "/status", "{phase: Bound}");
        expect(DISK, "/status", "{phase: Bound}");

        offer("a", true, "later two");
        expectNo(DISK, "");
    }

    @Test
    void aMirrorIsPendingWhileItsEdgeIsLostOrCannotList() {
        mirrorDisk();
        EdgeLocalObjects listed = wiring.edgeLocalCache.byEdge().get("a");

        wiring.edgeLocalCache.put("a", new EdgeLocalObjects(listed.selector(), Map.of(), false, Optional.of("denied")));
        expect(DISK, "/status/phase", "Pending");
        wiring.edgeLocalCache.put("a", listed);
        expect(DISK, "/status", "{phase: Bound}");

        wiring.edgeLocalCache.remove("a");
        lose("a");
        template.sendBody("work:status", ObjectKey.ofEdge("a")); // As the edges route does after each probe.
        expect(DISK, "/status/reason", "Unreachable");
        expect(DISK, "/status/phase", "Pending");
        wiring.edgeLocalCache.put("a", listed);
        expect(DISK, "/status", "{phase: Bound}");
    }

    @Test
    void aRecreatedVolumeGetsANewMirrorAndDisablingUpsyncDeletesIt() {
        mirrorDisk();

        offer("a", true, "disk two");
        expect(DISK, "/metadata/annotations", "{drover.dev/mirror-of: a/two}");
        assertThat(hub.amended).filteredOn(DISK::equals).hasSize(3);

        target("a", "{drover.dev/upsync: pods}", "{}");
        expectNo(DISK, "");
        expectCondition(TARGET + "a", "Upsynced", "False", "Invalid");
    }

    @Test
    void theHubsOwnVolumeAndAnotherTargetsMirrorAreNamedAndLeftUntilTheyGo() {
        String own = "PersistentVolume//own";
        hub.put(own, "spec: {hostPath: {path: /data}}");
        mirrorDisk();
        target("b", UPSYNC_ENABLED, "{}");

        offer("b", true, "disk other", "own other");
        expectMessage(TARGET + "b", "Upsynced", "PersistentVolume disk", "PersistentVolume own");
        expectCondition(TARGET + "b", "Upsynced", "False", "Conflict");
        assertThat(hub.amended).containsOnlyOnce(DISK).doesNotContain(own);

        hub.delete(own);
        hub.delete(TARGET + "a");
        expect(DISK, "/spec", "{csi: {volumeHandle: other}}");
        expectCondition(TARGET + "b", "Upsynced", "True", "Upsynced");
    }

    @Test
    void aMirrorThatTheHubRefusesShowsOnItsTarget() {
        hub.refusedKinds.add("PersistentVolume");
        target("a", UPSYNC_ENABLED, "{}");

        offer("a", true, "disk one");

        expectMessage(TARGET + "a", "Upsynced", "PersistentVolume disk", "forbidden");
    }
}
