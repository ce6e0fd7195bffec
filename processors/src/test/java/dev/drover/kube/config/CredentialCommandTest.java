package dev.drover.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialCommandTest {
    @Test
    void quotesHoldAWordTogetherAndNothingElseIsSpecial() {
        assertThat(CredentialCommand.parse("c", " aws\t--a='b c'd \"it's\" '' $(id);* a\\b ${HOME}\n")
                        .words())
                .containsExactly("aws", "--a=b cd", "it's", "", "$(id);*", "a\\b", "${HOME}");
    }

    @Test
    void aValueStaysInsideItsWord() {
        CredentialCommand command = CredentialCommand.parse("c", "aws --name=${edge.name} ${edge.labels.a.io/b}");
        assertThat(command.wordsFor("one", Map.of("a.io/b", "$1 ${edge.name}")))
                .containsExactly("aws", "--name=one", "$1 ${edge.name}");
        assertThatThrownBy(() -> command.wordsFor("one", Map.of())).hasMessageContaining("needs the label a.io/b");
    }

    @ParameterizedTest
    @CsvSource({
        "aws \"s3cret, not closed",
        "${edge.name} s3cret, program's name",
        "s3cret ${edge.nme}, unknown placeholder"
    })
    void aMistakeIsNamedAndTheLineIsNotQuoted(String line, String fault) {
        assertThatThrownBy(() -> CredentialCommand.parse("eks", line))
                .hasMessageContainingAll("drover.edge.exec.eks", fault)
                .hasMessageNotContaining("s3cret");
    }
}
