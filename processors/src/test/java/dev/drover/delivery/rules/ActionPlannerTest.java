package dev.drover.delivery.rules;

import static dev.drover.Fixtures.HUB_ID;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.SyncOptions;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActionPlannerTest {
    private static final String SETTINGS = "ConfigMap/shop/settings";
    private static final String SHOP = "Namespace//shop";
    private static final SyncOptions ADOPT = new SyncOptions(true, DeletionPolicy.DELETE, false, false);
    private static final String DATA = "data: {a: b}";
    private static final DesiredState.Put PUT = put(DATA, Fixtures.REFUSE);
    private static final CanonicalJson WHOLE = CanonicalJson.of(yaml("f:data: {f:a: [true]}"));

    private static DesiredState.Put put(String body, SyncOptions options) {
        return new DesiredState.Put(CanonicalJson.of(yaml(body)), "h1", options, Fixtures.ORIGIN, "v1", false, true);
    }

    private static ObservedCopy seen(String hash, DeletionPolicy removal, CanonicalJson footprint, boolean isDeleting) {
        return new ObservedCopy(
                key(SETTINGS),
                "7",
                new ObservedCopy.SpecDigest("u", hash, removal, footprint, isDeleting),
                List.of("slow"),
                ObservedCopy.StatusDigest.NONE,
                new ObservedCopy.Provenance(0, "", Fixtures.TAGS),
                0);
    }

    private static ObservedCopy seen(String hash) {
        return seen(hash, DeletionPolicy.DELETE, WHOLE, false);
    }

    private static Action decide(
            String id, DesiredState desired, ObservedCopy copy, RequestOutcome previous, PlannerInput.Flag... notes) {
        return new ActionPlanner(HUB_ID)
                .decide(
                        key(id),
                        desired,
                        new PlannerInput(null, copy, previous, List.of(), null, Set.of(notes), EdgeFeedback.NONE));
    }

    private static Action meet(String id, String metadata, SyncOptions options) {
        RequestOutcome found = new RequestOutcome.Found(
                CanonicalJson.of(object(id, "metadata: {uid: u, resourceVersion: '7', " + metadata + "}")));
        return decide(id, put(DATA, options), null, found);
    }

    private static ProblemReason reasonOf(Action action) {
        return ((Action.Wait) action).problem().reason();
    }

    @Test
    void aCopyIsWrittenOnlyIfItIsMissingOldOrHasDrifted() {
        Action update = new Action.Update(PUT, "u", "7", false, null);
        assertThat(decide(SETTINGS, PUT, null, null)).isEqualTo(new Action.Create(PUT));
        assertThat(decide(SETTINGS, PUT, seen("h0"), null)).isEqualTo(update);
        assertThat(decide(SETTINGS, PUT, seen("h1", DeletionPolicy.DELETE, CanonicalJson.EMPTY, false), null))
                .isEqualTo(update);
        assertThat(decide(SETTINGS, PUT, seen("h1", DeletionPolicy.ORPHAN, WHOLE, false), null))
                .isEqualTo(new Action.PatchAnnotations(PUT, "u", 0));
        assertThat(decide(SETTINGS, PUT, seen("h1"), null)).isEqualTo(new Action.InSync(null));
    }

    @Test
    void aDroppedFieldIsNamedAndNotSentAgain() {
        ObservedCopy lacking = seen("h1", DeletionPolicy.DELETE, CanonicalJson.of(yaml("f:data: {f:a: false}")), false);
        assertThat(((Action.InSync) decide(SETTINGS, PUT, lacking, null))
                        .dropped()
                        .message())
                .contains("data.a");
    }

    @Test
    void whatTheEdgeMadeOfThisVeryOrderIsNotSentAgain() {
        assertThat(decide(SETTINGS, PUT, seen("mangled"), null, PlannerInput.Flag.JUST_WRITTEN))
                .isEqualTo(new Action.InSync(null));
    }

    @Test
    void aCopyWaitsForItsNamespaceAndANamespaceIsLookedForBeforeItIsCreated() {
        assertThat(decide(SETTINGS, PUT, null, null, PlannerInput.Flag.NAMESPACE_PENDING))
                .isEqualTo(new Action.Wait(Action.Need.NAMESPACE, null));
        assertThat(decide(SHOP, PUT, null, null)).isEqualTo(new Action.Get());
        assertThat(decide(SHOP, PUT, null, new RequestOutcome.Absent())).isEqualTo(new Action.Create(PUT));
        assertThat(meet(SHOP, "", ADOPT)).isEqualTo(new Action.UseExistingNamespace(false));
    }

    @Test
    void aStrangerIsAConflictUnlessAdoptedAndAnotherHubsCopyAlwaysIs() {
        String theirs = "labels: {drover.dev/hub: hub-2}, annotations: {drover.dev/object: %s}";
        assertThat(reasonOf(meet(SETTINGS, "", Fixtures.REFUSE))).isEqualTo(ProblemReason.CONFLICT);
        assertThat(reasonOf(meet(SETTINGS, theirs.formatted(SETTINGS), ADOPT))).isEqualTo(ProblemReason.CONFLICT);
        assertThat(meet(SETTINGS, theirs.formatted("Widget/shop/parent"), ADOPT))
                .isInstanceOf(Action.Update.class);
    }

    @Test
    void onlyTheHubThatReleasedAnObjectTakesItBackWithoutAdopt() {
        assertThat(meet(SETTINGS, "labels: {drover.dev/released-by: hub-1}", Fixtures.REFUSE))
                .isInstanceOf(Action.Update.class);
        assertThat(reasonOf(meet(SETTINGS, "labels: {drover.dev/released-by: hub-2}", Fixtures.REFUSE)))
                .isEqualTo(ProblemReason.CONFLICT);
    }

    @Test
    void underCreateOnlyAnObjectThatIsAdoptedOrTakenBackIsOnlyMarked() {
        SyncOptions options = new SyncOptions(true, DeletionPolicy.DELETE, true, false);
        DesiredState.Put put = put(DATA, options);
        Action marks = new Action.Adopt(put, "u", "7");
        assertThat(meet(SETTINGS, "", options)).isEqualTo(marks);
        assertThat(meet(SETTINGS, "labels: {drover.dev/released-by: " + HUB_ID + "}", options))
                .isEqualTo(marks);
        assertThat(decide(SETTINGS, put, null, new RequestOutcome.TakenOver("u", "7")))
                .isEqualTo(marks);
    }

    @ParameterizedTest
    @CsvSource({"work, true", "work-agent, true", "registration-operator, true", "workflow-controller, false"})
    void adoptionTakesTheFieldsOfOpenClusterManagementsAgent(String manager, boolean isTaken) {
        String fields = "managedFields: [{manager: %s, apiVersion: v1, fieldsV1: {'f:data': {'f:old': {}}}}]";
        assertThat(meet(SETTINGS, fields.formatted(manager), ADOPT))
                .isInstanceOf(isTaken ? Action.TakeOverFields.class : Action.Update.class);
    }

    @Test
    void adoptionTakesKubectlsFieldsAndLeavesAControllers() {
        Action action = meet(SETTINGS, """
                managedFields: [
                  {manager: kubectl-client-side-apply, apiVersion: v1, fieldsV1: {'f:data': {'f:old': {}}}},
                  {manager: injector, apiVersion: v1, fieldsV1: {'f:data': {'f:ca': {}}}}]""", ADOPT);
        JsonNode entries = Json.parse(((Action.TakeOverFields) action).managedFields());
        assertThat(entries.findValuesAsText("manager")).containsExactly("drover", "injector");
        assertThat(entries.at("/0/fieldsV1")).isEqualTo(yaml("f:data: {f:old: {}}"));
    }

    @Test
    void aListIsTakenOverOnlyIfTheEdgeRefusedAFieldInIt() {
        DesiredState.Put put = put("spec: {ports: [{port: 80}]}", Fixtures.REFUSE);
        RequestOutcome found = new RequestOutcome.Found(CanonicalJson.of(object(SETTINGS, """
                metadata:
                  managedFields: [{manager: e, apiVersion: v1, fieldsV1: {f:spec: {f:ports: {'k:{"port":81}': {}}}}}]
                """)));
        Function<String, Action> refusing = field -> new ActionPlanner(HUB_ID)
                .decide(
                        key(SETTINGS),
                        put,
                        new PlannerInput(null, seen("h1"), found, List.of(field), null, Set.of(), EdgeFeedback.NONE));
        assertThat(refusing.apply("spec.portsPolicy")).isInstanceOf(Action.Update.class);
        JsonNode entries = Json.parse(((Action.TakeOverFields) refusing.apply("spec.ports[1].name")).managedFields());
        assertThat(entries.findValuesAsText("manager")).containsExactly("drover");
        assertThat(entries.at("/0/fieldsV1/f:spec/f:ports").has("k:{\"port\":81}"))
                .isTrue();
    }

    @Test
    void aMapIsTakenOverOnlyIfAnEditThereMakesTheSameCopyInvalid() {
        DesiredState.Put put = put("spec: {probe: {http: a, period: 1}}", Fixtures.REFUSE);
        CanonicalJson edited = CanonicalJson.of(yaml("f:spec: {f:probe: {f:period: [true]}}"));
        RequestOutcome found = new RequestOutcome.Found(CanonicalJson.of(object(
                SETTINGS,
                "metadata: {managedFields: [{apiVersion: v1, fieldsV1: {f:spec: {f:probe: {f:exec: {}}}}}]}")));
        BiFunction<String, String, Action> refusing = (hash, field) -> new ActionPlanner(HUB_ID)
                .decide(
                        key(SETTINGS),
                        put,
                        new PlannerInput(
                                null,
                                seen(hash, DeletionPolicy.DELETE, edited, false),
                                found,
                                List.of(field),
                                null,
                                Set.of(),
                                EdgeFeedback.NONE));
        assertThat(refusing.apply("h1", "spec.probe.http")).isInstanceOf(Action.TakeOverFields.class);
        assertThat(refusing.apply("h1", "spec.selector")).isInstanceOf(Action.Update.class);
        assertThat(refusing.apply("h0", "spec.probe.http")).isInstanceOf(Action.Update.class);
    }

    @Test
    void aRemovalFollowsTheRuleThatTheCopyRecords() {
        DesiredState remove = new DesiredState.Remove(RemovalMode.AS_RECORDED);
        assertThat(decide(SETTINGS, remove, seen("h1"), null)).isEqualTo(new Action.Delete("u", "7"));
        assertThat(decide(SETTINGS, remove, seen("h1", DeletionPolicy.ORPHAN, WHOLE, false), null))
                .isEqualTo(new Action.Release("u", "7"));
        Action stuck = decide(
                SETTINGS, remove, seen("h1", DeletionPolicy.DELETE, WHOLE, true), null, PlannerInput.Flag.OVERDUE);
        assertThat(((Action.NoOp) stuck).problem().message()).contains("finalizers slow");
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            ConfigMap/shop/kube-root-ca.crt | {}                                                   | Delete
            Pod/shop/p                      | ownerReferences: [{apiVersion: apps/v1, kind: Deployment}] | Delete
            Pod/shop/p                      | ownerReferences: [{apiVersion: v1, kind: Node}]      | Release
            Secret/shop/theirs              | {}                                                   | Release
            Secret/shop/child               | labels: {drover.dev/hub: hub-1}                      | Release
            PersistentVolumeClaim/shop/data | ownerReferences: [{apiVersion: apps/v1, kind: Deployment}] | Release
            Secret/shop/going               | deletionTimestamp: now                               | Wait
            """)
    void aNamespaceIsDeletedOnlyIfNothingInItShouldOutliveIt(String id, String metadata, String action) {
        ObjectNode inside = object(id, "metadata:\n  " + metadata);
        ApiDiscovery discovery = Fixtures.catalog(Fixtures.resource(Fixtures.DEPLOYMENT, true));
        RequestOutcome survey =
                new RequestOutcome.ContentsListed(CascadeCheck.classify(key(SHOP), inside, discovery, HUB_ID).stream()
                        .toList());
        assertThat(decide(SHOP, new DesiredState.Remove(RemovalMode.AS_RECORDED), seen("h1"), null))
                .isEqualTo(new Action.ListContents());
        assertThat(decide(SHOP, new DesiredState.Remove(RemovalMode.AS_RECORDED), seen("h1"), survey)
                        .getClass()
                        .getSimpleName())
                .isEqualTo(action);
    }

    @Property(seed = "3")
    void onlyARemoveOfAnOwnedCopyOnATrustedListingDestroys(@ForAll long seed) {
        Random random = new Random(seed);
        DesiredState desired =
                pick(random, PUT, new DesiredState.Keep(null), new DesiredState.Remove(RemovalMode.AS_RECORDED));
        ObservedCopy copy = pick(random, null, seen("h0"), seen("h1"), seen("h1", DeletionPolicy.ORPHAN, WHOLE, false));
        Action.Wait obstacle = pick(random, null, null, new Action.Wait(Action.Need.KIND, null));
        RequestOutcome previous = pick(
                random,
                null,
                new RequestOutcome.Absent(),
                new RequestOutcome.ContentsListed(List.of()),
                new RequestOutcome.NameTaken());
        Set<PlannerInput.Flag> notes = Set.of(pick(random, PlannerInput.Flag.values()));
        Action action = new ActionPlanner(HUB_ID)
                .decide(
                        key(pick(random, SETTINGS, SHOP)),
                        desired,
                        new PlannerInput(obstacle, copy, previous, List.of(), null, notes, EdgeFeedback.NONE));
        boolean mayWrite = obstacle == null
                && !(desired instanceof DesiredState.Keep)
                && !notes.contains(PlannerInput.Flag.WATCH_BEHIND);
        boolean mayDelete = mayWrite
                && desired instanceof DesiredState.Remove
                && copy != null
                && copy.spec().deletionPolicy() == DeletionPolicy.DELETE;
        assertThat(mayWrite || !(action instanceof Action.Call))
                .as("%s", action)
                .isTrue();
        assertThat(mayDelete || !(action instanceof Action.Delete))
                .as("%s", action)
                .isTrue();
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
