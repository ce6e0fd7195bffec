package dev.drover.core.copy;

import static dev.drover.Fixtures.hubObject;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.HubObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookAnnotationsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pre-delete                       | ''                  | true
            ' Post-Delete , PRE-ROLLBACK, '  | ''                  | true
            post-rollback,test,test-success  | ''                  | true
            ''                               | PreDelete, SyncFail | true
            ''                               | PostDelete          | true
            pre-delete                       | Skip                | true
            pre-delete,Post-Upgrade          | ''                  | false
            pre-install                      | ''                  | false
            ''                               | SyncFail, PostSync  | false
            pre-delete                       | Sync                | false
            ''                               | postdelete          | false
            ''                               | ''                  | false
            """)
    void onlyAHookForDeletionRollbackOrTestExpires(String helm, String argo, boolean expires) {
        HubObject job = hubObject("Job.batch/shop/hook", """
                metadata: {annotations: {helm.sh/hook: '%s', argocd.argoproj.io/hook: '%s'}}
                status: {conditions: [{type: Complete, status: 'True'}]}""".formatted(helm, argo));
        assertThat(HookAnnotations.isExpired(job)).isEqualTo(expires);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Job.batch | {conditions: [{type: Failed, status: "True"}]}    | true
            Job.batch | {conditions: [{type: Complete, status: "False"}]} | false
            Job.batch | {active: 1}                                       | false
            Pod       | {phase: Succeeded}                                | true
            Pod       | {phase: Failed}                                   | true
            Pod       | {phase: Running}                                  | false
            ConfigMap | {phase: Succeeded}                                | false
            """)
    void aHookExpiresWhenTheHubShowsItAsEnded(String kind, String status, boolean isExpired) {
        HubObject hook = hubObject(
                kind + "/shop/hook", "{metadata: {annotations: {helm.sh/hook: test}}, status: %s}".formatted(status));
        assertThat(HookAnnotations.isExpired(hook)).isEqualTo(isExpired);
    }
}
