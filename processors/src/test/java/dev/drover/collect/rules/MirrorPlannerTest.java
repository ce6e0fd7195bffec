package dev.drover.collect.rules;

import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.spi.CollectRule;
import dev.drover.spi.HubWrite;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MirrorPlannerTest {
    private static final MirrorFormat FORMAT = new MirrorFormat("hub-1");
    private static final MirrorKey KEY = new MirrorKey("a", key("Secret/shop/db"));
    private static final CollectDemand DEMAND = new CollectDemand(List.of(new CollectDemand.Request(
            key("Propagation.drover.dev//shop"),
            CollectRule.of(yaml("{kinds: [Secret], namespaces: [shop], names: [db]}")),
            CollectDemand.Standing.CHOSEN)));
    private static final ObjectNode SECRET = object("Secret/shop/db", "data: {password: b25l}");
    private static final Original WANTED = Original.of(KEY, SECRET, DEMAND, FORMAT);
    private static final Original UNWANTED = new Original.Unwanted();

    private Optional<HubObject> namespace = Optional.of(hubObject("Namespace//drover-from-a", "{}"));
    private MirrorLimits limits = new MirrorLimits(0, 0, Optional.empty());
    private boolean isObserving;

    private MirrorPlanner.Plan plan(Original original, Optional<HubObject> stored) {
        return new MirrorPlanner(FORMAT, isObserving)
                .plan(KEY, original, new MirrorPlanner.Place(stored, namespace, limits));
    }

    private static Optional<HubObject> mirror(Consumer<ObjectNode> edit) {
        ObjectNode mirror = FORMAT.mirror(KEY, SECRET);
        edit.accept(mirror);
        return Optional.of(HubObject.of(mirror));
    }

    private static void assertRefused(MirrorPlanner.Plan plan, ProblemReason reason) {
        assertThat(plan.write()).isInstanceOf(HubWrite.None.class);
        assertThat(plan.problem().map(Problem::reason)).contains(reason);
    }

    @Test
    void aMirrorTakesNothingButTheDataFromItsOriginal() {
        ObjectNode original = object("Secret/shop/db", """
                metadata:
                  labels: {argocd.argoproj.io/secret-type: cluster}
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}
                  ownerReferences: [{kind: Database, name: db}]
                  finalizers: [example.com/keep]
                type: kubernetes.io/tls
                immutable: true
                data: {tls.key: b25l, tls.crt: dA==, empty: null}
                """);

        assertThat(FORMAT.mirror(KEY, original)).isEqualTo(object("Secret/drover-from-a/shop.db", """
                        metadata:
                          labels: {drover.dev/collected-by: hub-1, drover.dev/bytes: '23'}
                          annotations: {drover.dev/object: Secret/drover-from-a/shop.db}
                        type: Opaque
                        data: {tls.key: b25l, tls.crt: dA==, empty: ''}
                        """));
    }

    @Test
    void aConfigMapsSizeCountsTextAsUtf8AndBinaryDataDecoded() {
        assertThat(MirrorFormat.sizeOf(object("ConfigMap/shop/a", "{data: {a: é}, binaryData: {b: b25l}}")))
                .isEqualTo(7);
    }

    @Test
    void anOriginalThatNoServerCouldStoreIsNotSentToTheHub() {
        ObjectNode forged = SECRET.deepCopy();
        forged.withObjectProperty("data").put("large", "A".repeat(3 << 20));

        assertRefused(plan(Original.of(KEY, forged, DEMAND, FORMAT), Optional.empty()), ProblemReason.REJECTED);
    }

    @Test
    void theNamespaceComesBeforeTheMirror() {
        assertThat(((HubWrite.Create) plan(WANTED, Optional.empty()).write()).key())
                .isEqualTo(KEY.mirror());

        namespace = Optional.empty();
        assertThat(((HubWrite.Create) plan(WANTED, Optional.empty()).write()).key())
                .isEqualTo(key("Namespace//drover-from-a"));

        namespace = Optional.of(hubObject("Namespace//drover-from-a", "metadata: {deletionTimestamp: now}"));
        assertThat(plan(WANTED, Optional.empty()).write()).isInstanceOf(HubWrite.Wait.class);
    }

    @Test
    void aMirrorThatIsRightIsNotWrittenWhateverLabelsOthersAdd() {
        assertThat(plan(
                        WANTED,
                        mirror(each -> each.withObject("/metadata/labels").put("backup", "no"))))
                .isEqualTo(MirrorPlanner.Plan.NOTHING);
    }

    @Test
    void editedDataIsReplacedWhole() {
        HubWrite write = plan(
                        WANTED, mirror(each -> each.withObjectProperty("data").put("extra", "eA==")))
                .write();

        assertThat(((HubWrite.Patch) write).parts().tree()).isEqualTo(yaml("/data: {password: b25l}"));
    }

    @Test
    void aMirrorThatNoPatchCanPutRightIsDeletedFirst() {
        assertThat(plan(WANTED, mirror(each -> each.put("immutable", true))).write())
                .isInstanceOf(HubWrite.Delete.class);
        assertThat(plan(WANTED, mirror(each -> each.put("type", "example.com/other")))
                        .write())
                .isInstanceOf(HubWrite.Delete.class);
    }

    @Test
    void anObjectOfAUserOrOfAnotherHubIdIsNeitherChangedNorDeleted() {
        List<Consumer<ObjectNode>> strangers = List.of(
                each -> each.withObjectProperty("metadata").remove("labels"),
                each -> each.withObject("/metadata/labels").put(MirrorFormat.COLLECTED_BY, "hub-2"),
                each -> each.withObject("/metadata/annotations").put("drover.dev/object", "Secret/drover-from-a/x.y"));

        assertThat(strangers).allSatisfy(edit -> {
            assertRefused(plan(WANTED, mirror(edit)), ProblemReason.CONFLICT);
            assertThat(plan(UNWANTED, mirror(edit))).isEqualTo(MirrorPlanner.Plan.NOTHING);
        });
    }

    @Test
    void aMirrorIsDeletedOnlyWhenItsOriginalIsKnownToBeUnwanted() {
        assertThat(plan(UNWANTED, mirror(each -> {})).write()).isInstanceOf(HubWrite.Delete.class);
        assertThat(plan(new Original.Unknown(Optional.empty()), mirror(each -> {})))
                .isEqualTo(MirrorPlanner.Plan.NOTHING);
    }

    @Test
    void aLimitRefusesANewMirrorAndGrowth() {
        limits = new MirrorLimits(MirrorLimits.PER_EDGE, 0, Optional.empty());
        assertThat(plan(WANTED, Optional.empty()).problem()).contains(CollectProblems.EDGE_FULL);

        limits = new MirrorLimits(0, MirrorLimits.FLEET_BYTES, Optional.of(0L));
        assertThat(plan(WANTED, mirror(each -> each.remove("data"))).problem()).contains(CollectProblems.FLEET_FULL);
    }

    @Test
    void aMirrorFollowsItsOriginalAtTheLimitsUnlessItGrows() {
        limits = new MirrorLimits(MirrorLimits.PER_EDGE, MirrorLimits.FLEET_BYTES, Optional.of(11L));

        assertThat(plan(WANTED, mirror(each -> each.withObjectProperty("data").put("password", "dHdv")))
                        .write())
                .isInstanceOf(HubWrite.Patch.class);
    }

    @Test
    void anObserverHoldsEveryWrite() {
        isObserving = true;

        assertRefused(plan(WANTED, Optional.empty()), ProblemReason.HELD);
        assertRefused(plan(WANTED, mirror(each -> each.remove("data"))), ProblemReason.HELD);
        assertRefused(plan(UNWANTED, mirror(each -> {})), ProblemReason.HELD);
    }
}
