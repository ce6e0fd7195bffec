package dev.drover.dialect.drover;

import static dev.drover.Fixtures.hubObject;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.spi.Policy;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks how a Propagation treats a misspelled kind in {@code except}. */
class MisspelledKindTest {
    private static final ApiDiscovery SERVED =
            Fixtures.catalog(Stream.of("Secret", "Service", "Deployment.apps", "Role.rbac", "TCPRoute.gateway.k8s.io")
                    .map(kind -> Fixtures.resource(Kind.parse(kind), true))
                    .toArray(ApiResource[]::new));

    private static Policy excepting(String rules) {
        String spec = "spec: {objects: [{namespaces: [shop]}], except: [" + rules + "]}";
        return Propagation.of(hubObject("Propagation.drover.dev//p", spec)).checkedAgainst(SERVED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {kinds: [Secrte]}                        | Secret                  | UNKNOWN
            {kinds: [secrts]}                        | Secret                  | UNKNOWN
            {kinds: [Seccret]}                       | Secret                  | UNKNOWN
            {kinds: [Service, Sekret]}               | Secret                  | UNKNOWN
            {kinds: [Secrte]}                        | Service                 | YES
            {kinds: [Secrte], names: [a]}            | Secret                  | UNKNOWN
            {kinds: [Secrte], names: [b]}            | Secret                  | YES
            {kinds: [Secrte]}, {names: [a]}          | Secret                  | NO
            {kinds: [Secrte, Secret]}                | Secret                  | NO
            {kinds: [Deplyomnt]}                     | Deployment.apps         | UNKNOWN
            {kinds: [ServiceMonitor]}                | Service                 | YES
            {kinds: [Route]}                         | Role.rbac               | YES
            {kinds: [udproutes]}                     | TCPRoute.gateway.k8s.io | YES
            {kinds: [Rule]}                          | Role.rbac               | UNKNOWN
            {kinds: [Rule], apiGroup: example.com}   | Role.rbac               | YES
            {kinds: [Service], apiGroup: knative.io} | Service                 | YES
            {kinds: [Deployment], apiGroup: aps}     | Deployment.apps         | UNKNOWN
            {kinds: [Deploymnet], apiGroup: apps}    | Deployment.apps         | UNKNOWN
            {apiGroup: app}                          | Deployment.apps         | UNKNOWN
            {apiGroup: app}                          | Secret                  | YES
            {apiGroup: gateway.x-k8s.io}             | TCPRoute.gateway.k8s.io | YES
            """)
    void aMatchIsUnknownOnlyIfAnExceptionNearlyNamesTheKind(String rules, String kind, MatchResult selected) {
        HubObject object = hubObject(kind + "/shop/a", "{}");
        ApiResource resource = SERVED.find(Kind.parse(kind)).orElseThrow();
        assertThat(excepting(rules).selects(Fixtures.subject(object, resource, null)))
                .isEqualTo(selected);
    }

    @Test
    void aMisspellingIsASpecErrorAndAKindThatIsNotInstalledOnlyAWarning() {
        Policy policy = excepting("{kinds: [Secrte, ServiceMonitor]}");
        assertThat(policy.specError())
                .hasValue("except names Secrte, but the hub serves no such kind, and it may mean Secret");
        assertThat(policy.warning(SERVED).orElseThrow())
                .contains("ServiceMonitor")
                .doesNotContain("Secrte");
    }
}
