package dev.drover.itest.monitoring;

import static dev.drover.itest.monitoring.HeadlessBrowser.labelled;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.FaultProxy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the fleet page of the built jar in Firefox, with real edges behind it. */
class FleetPageIT extends FleetTestBase {
    private static final String MARKUP = "<script>alert(1)</script><b>no</b> &lt;";
    private static final String ADMISSION = "admissionregistration.k8s.io/v1";

    @Test
    void anEdgesRefusalShowsAsTextWithoutTheSecretAndGoesOnceItIsPutRight() throws IOException {
        ObjectRef secret = new ObjectRef("v1", "Secret", ns, "login");
        String password = "correct-horse-battery";
        String encoded = Base64.getEncoder().encodeToString(password.getBytes(StandardCharsets.UTF_8));
        String body = "data: {password: %s}".formatted(encoded);
        refuseAndQuotePasswords(edge1);

        try (HeadlessBrowser browser = new HeadlessBrowser()) {
            browser.open("http://" + drover.address() + "/");
            browser.awaitText("#pulse", "Live");
            propagate(EVERY_EDGE);
            awaitOn(namespace, edge1, edge2);
            AsyncAssertions.eventually(
                    () -> assertThat(edge1.dryRun(secret, body).message()).contains(MARKUP));
            hub.apply(secret, body);

            browser.click(labelled(ns + " on edge-1: 1 failed, 1 ready"));
            browser.awaitText("#list", "Rejected " + secret, MARKUP + " ***", "since ", "drover explain secret/login");
            assertThat(browser.texts("#fleet script, #fleet b")).isEmpty();
            assertThat(browser.list("[document.documentElement.outerHTML]").get(0))
                    .doesNotContain(password, encoded);
            browser.saveScreenshot("real");

            hub.apply(secret, "data: {}");
            hub.patch(ObjectRef.ofEdge(edge2.name()), "spec: {unschedulable: true}");
            browser.awaitText("#list", "No problem");
            browser.awaitText("tbody tr", "edge-1 2 ready", "edge-2 Cordoned");
            browser.awaitText("#facts", "2 ready since");
            browser.click("#tabs [data-key=objects]");
            browser.awaitText("#list", "2 objects", "Ready " + secret + " since");
            browser.click("#tabs [data-key=timeline]");
            browser.awaitText(
                    "#list", secret + " failed (Rejected) on edge-1", MARKUP + " ***", "became ready on edge-1");
            browser.saveScreenshot("real-timeline");
        }
    }

    @Test
    @Tag("slow")
    void aFrozenHubShowsAsLostOverTheLastGridAlsoOnceTheLeaseHasLapsed(@TempDir Path folder)
            throws IOException, GeneralSecurityException {
        propagate(EVERY_EDGE);
        try (FaultProxy proxy = new FaultProxy(hub, folder);
                HeadlessBrowser browser = new HeadlessBrowser()) {
            drover.startAs(proxy.kubeconfig());
            String address = "http://" + drover.address() + "/";
            browser.open(address);
            browser.awaitText("#pulse", "Live");
            browser.awaitText("tbody tr", "edge-1 1 ready");

            proxy.silence();
            browser.awaitText("#pulse", "Hub lost");
            AsyncAssertions.eventually(() -> assertThat(drover.log()).contains("No longer leading"));
            browser.open(address);
            browser.awaitText("tbody th", "edge-1", "edge-2");
            assertThat(browser.texts("#pulse")).containsExactly("Hub lost");
            browser.saveScreenshot("real-hub-lost");

            proxy.cut();
            proxy.heal();
            browser.awaitText("#pulse", "Live");
        } finally {
            drover.start(droverFlags());
        }
    }

    @Test
    @Tag("slow")
    void afterARestartAReadyCopyHasItsImageAndTheHubsTimeAndTheTimelineInventsNothing() throws IOException {
        long began = System.currentTimeMillis();
        hub.apply(web, """
                spec:
                  selector: {matchLabels: {app: web}}
                  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'web:%s'}]}}
                """.formatted(ns));
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        long stopped = System.currentTimeMillis();
        drover.restart();

        try (HeadlessBrowser browser = new HeadlessBrowser()) {
            browser.open("http://" + drover.address() + "/#search=web:" + ns);
            browser.awaitText("#list", web + " 2 ready web:" + ns + " on 2 edges");
            browser.click("#list .image a");
            AsyncAssertions.eventually(() -> assertThat(browser.each("#list [data-exact=false]", "each.dataset.since"))
                    .hasSize(2)
                    .allSatisfy(time -> assertThat(Long.parseLong(time)).isBetween(began - 1000, stopped)));
            browser.saveScreenshot("real-restarted");

            browser.click("#whole-timeline");
            browser.awaitText("#list", "Drover started");
            assertThat(browser.texts("#list .event"))
                    .noneMatch(event -> event.contains(ns) || event.contains("Joined"));
        }
    }

    private void refuseAndQuotePasswords(TestCluster edge) {
        applyForThisTest(edge, new ObjectRef(ADMISSION, "ValidatingAdmissionPolicy", "", ns), """
                spec:
                  validations:
                    - expression: "!has(object.data) || !('password' in object.data)"
                      messageExpression: "'%s ' + string(object.data.password)"
                  matchConstraints:
                    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]
                """.formatted(MARKUP));
        applyForThisTest(edge, new ObjectRef(ADMISSION, "ValidatingAdmissionPolicyBinding", "", ns), """
                spec:
                  policyName: %s
                  validationActions: [Deny]
                  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}}
                """.formatted(ns));
    }
}
