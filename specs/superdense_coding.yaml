qspec: 1
kind: puzzle
title: Superdense coding
description: With a Bell pair shared beforehand, one qubit carries two bits.

draw: sent in ["00", "01", "10", "11"]

registers:
  alice: {qubits: 1}
  bob: {qubits: 1}

program:
  - h alice
  - cx alice, bob
  - {if: 'sent[0] == "1"', then: z alice}
  - {if: 'sent[1] == "1"', then: x alice}
  - barrier
  - cx alice, bob
  - h alice
  - measure alice, bob -> got

show: [[sent, got]]

expect: P(got == sent) == 1

# One qubit by itself gets two bits across at most half of the time.
expect_noisy: P(got == sent) > 1/2
