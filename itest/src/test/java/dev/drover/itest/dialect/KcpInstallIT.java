package dev.drover.itest.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.kube.ApiResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the installation of kcp's CRDs, and of the Location that comes with them. */
@Tag("slow")
class KcpInstallIT extends DialectInstallTestBase {
    private static final String TARGETS = "{group: workload.kcp.io, version: v1alpha1, resource: synctargets}";
    private static final Map<String, String> GROUPS =
            Map.of("SyncTarget", "workload", "Location", "scheduling", "Placement", "scheduling", "APIBinding", "apis");

    @Override
    String dialect() {
        return "kcp";
    }

    private static ObjectRef ref(String kind) {
        return new ObjectRef(GROUPS.get(kind) + ".kcp.io/v1alpha1", kind, "", "sample");
    }

    private ApiResponse dryRun(String kind, String body) {
        return hub.dryRun(ref(kind), body.replace("TARGETS", TARGETS));
    }

    @Test
    void theDefaultLocationIsMadeOnceAndNoPlacementIs() {
        ObjectRef location = ref("Location").named("default");
        assertThat(firstOutput).contains(GROUPS.keySet());
        assertThat(hub.get(location).path("spec"))
                .isEqualTo(TestCluster.yaml("{resource: %s, instanceSelector: {}}".formatted(TARGETS)));
        assertThat(hub.listLike(ref("Placement"))).isEmpty();

        hub.delete(location);

        assertThat(install("--dialect=KCP")).isEqualTo(firstOutput);
        assertThat(hub.has(location)).isFalse();
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SyncTarget | spec: {evictAfter: tomorrow}                                               | evictAfter
            Location   | spec: {}                                                                   | resource: Required
            Location   | spec: {resource: {group: workload.kcp.dev, version: v1alpha1, resource: a}} | workload.kcp.io
            Location   | spec: {resource: TARGETS, instanceSelector: {matchLabels: {a b: c}}}       | a label key
            Placement  | spec: {locationSelectors: [{}]}                                            | locationResource
            Placement  | spec: {locationResource: TARGETS, namespaceSelector: {name: shop}}         | not declared
            """)
    void aMistakenSpecIsRefused(String kind, String body, String complaint) {
        ApiResponse response = dryRun(kind, body);

        assertThat(response.isOk()).as("accepted").isFalse();
        assertThat(response.message()).contains(complaint);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SyncTarget | {}                                | /kind                   | SyncTarget
            SyncTarget | spec: {cells: {a: b}}             | /spec/unschedulable     | false
            Location   | spec: {resource: TARGETS}         | /spec/instanceSelector  | {}
            Placement  | spec: {locationResource: TARGETS} | /spec/namespaceSelector | {}
            Placement  | spec: {locationResource: TARGETS} | /status/phase           | Pending
            """)
    void whatIsLeftOutHasItsDefault(String kind, String body, String pointer, String value) {
        assertThat(dryRun(kind, body).orThrow().at(pointer)).isEqualTo(TestCluster.yaml(value));
    }

    @Test
    void anExportPassesStrictValidationWithItsStatus() throws IOException {
        Path export = Files.writeString(folder.resolve("export.yaml"), """
                apiVersion: workload.kcp.io/v1alpha1
                kind: SyncTarget
                metadata: {name: east}
                spec: {supportedAPIExports: [{export: kubernetes, path: 'root:compute'}]}
                status:
                  allocatable: {cpu: 4, memory: 8Gi}
                  capacity: {cpu: 4}
                  lastSyncerHeartbeatTime: '2023-02-01T00:00:00Z'
                  syncedResources: [{group: apps, resource: deployments, state: Accepted, versions: [v1]}]
                  virtualWorkspaces: [{syncerURL: a, upsyncerURL: b}]
                  tunnelWorkspaces: [{url: c}]
                  conditions: [{type: Ready, status: 'False', severity: Warning}]
                ---
                apiVersion: scheduling.kcp.io/v1alpha1
                kind: Location
                metadata: {name: east}
                spec: {resource: %s, description: a, availableSelectorLabels: [{key: a, values: [b], description: c}]}
                status: {instances: 1, availableInstances: 0}
                ---
                apiVersion: scheduling.kcp.io/v1alpha1
                kind: Placement
                metadata: {name: east}
                spec: {locationResource: %<s, locationSelectors: [{}], locationWorkspace: 'root:org:ws'}
                status: {phase: Bound, selectedLocation: {locationName: east, path: 'root:org:ws'}}
                ---
                apiVersion: apis.kcp.io/v1alpha1
                kind: APIBinding
                metadata: {name: kubernetes}
                spec:
                  reference: {export: {name: kubernetes, path: 'root:compute'}}
                  permissionClaims: [{resource: secrets, all: true, state: Accepted}]
                status: {phase: Bound, boundResources: [{group: apps, resource: deployments}]}
                """.formatted(TARGETS));

        assertThat(hub.kubectl("create", "--dry-run=server", "--validate=strict", "--filename", export)
                        .orFail())
                .hasLineCount(4);
    }

    @Test
    void theManualsExampleIsValid() {
        Path example = GuideTestBase.EXAMPLES.resolve("kcp.yaml");

        assertThat(hub.kubectl("create", "--dry-run=server", "--validate=strict", "--filename", example)
                        .orFail())
                .hasLineCount(3);
    }

    @Test
    void theChartLetsDroverLabelWhatIsSentAndNoGrant() {
        AccessReviews rights = new AccessReviews(hub, "system:serviceaccount:home:drover");

        assertThat(List.of(
                        "{verb: patch, resource: secrets}",
                        "{verb: patch, group: networking.k8s.io, resource: ingresses}",
                        "{verb: patch, group: apis.kcp.io, resource: apibindings}"))
                .allMatch(rights::allow);
        assertThat(List.of(
                        "{verb: create, group: scheduling.kcp.io, resource: placements}",
                        "{verb: delete, resource: namespaces}",
                        "{verb: patch, resource: nodes, subresource: proxy}",
                        "{verb: patch, group: rbac.authorization.k8s.io, resource: rolebindings}"))
                .noneMatch(rights::allow);
    }
}
