// Package calls turns updates of microservice objects into calls, and their results into reflections.
//
// The owner of the object sends a call to the proxy, which has the service work on it. The proxy sends the result
// to the subscribers and the owner, and each subscriber then sends the owner a receipt. Until all have, the call is open.
// An open call holds back the owner's bound, its grants, its ledger entries and the object's next call.
//
// The proxy is the first of the federates that offer to be one. Its term ends when it withdraws or leaves.
//
// # The stages of a call
//
//   - It is queued while an earlier call of the same object is open.
//   - It is atProxy until the owner has the result and every receipt.
//   - It is inquiring if the proxy's term ended meanwhile. The owner then asks the subscribers whether the result reached them.
//     If none has it, the call goes to the next proxy.
//   - It is relayed if some have it. The owner sends that result to the others itself, and waits for their receipts.
//   - It is closed once nobody lacks the result, or the call has failed.
//
// # Invariants
//
//   - A federate takes a result only from the proxy of the present term, or from the owner.
//     So once a term has ended, the owner can learn for certain who has a result and who has not.
//   - All subscribers get the same result of a call, even if the service would answer a repeat differently.
//   - The results of one object arrive in the order of its calls.
//
// # Files
//
// calls.go has the part, and offers.go decides who is the proxy. update.go makes a call of an update, owner.go follows it
// to its end, and recovery.go does so when a term has ended. proxy.go is the proxy's side, and result.go has the result.
// arguments.go remembers addresses and inputs. transfer.go and saver.go let services follow saves and restores.
package calls
