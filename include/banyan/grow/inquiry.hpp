#pragma once

#include <optional>

#include "banyan/base/prefetch.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/store/block_numbers.hpp"

namespace banyan {

/// Batched questions to the owners of addresses. A Ticket tells the asker what an answer is for.
template <class Ticket, class Answer>
class Inquiry {
 public:
  Inquiry(const Comm& comm, const BlockNumbers& numbers)
      : comm_{comm}, numbers_{numbers}, questions_{comm}, replies_{comm} {}

  void ask(Address address, const Ticket& ticket) {
    questions_.post(owner_of(address.partition, comm_.size()), {address, ticket, comm_.rank()});
    ++waiting_;
  }
  /// Enough to be worth an exchange, and few enough to stay in the cache.
  [[nodiscard]] bool is_full() const { return waiting_ >= std::min(8192 * comm_.size(), 1 << 14); }

  /// Collective. At the owner, `look_ahead(block)` may prefetch, and `answer(block, ticket)` gets
  /// nothing for an address where no block starts. At the asker, `receive(ticket, answer)` follows.
  /// Returns false once no rank has asked anything or has `more` to ask.
  template <class LookAhead, class Respond, class Receive>
  bool settle(bool more, LookAhead look_ahead, Respond answer, Receive receive) {
    waiting_ = 0;
    if (!questions_.deliver(more)) return false;
    numbers_.find_each(
        questions_.inbox(), [](const Question& question) { return question.address; }, look_ahead,
        [&](const Question& question, std::optional<BlockIndex> block) {
          replies_.post(question.asker, {question.ticket, answer(block, question.ticket)});
        });
    replies_.deliver();
    for (const Reply& reply : replies_.inbox()) receive(reply.ticket, reply.answer);
    return true;
  }

 private:
  struct Question {
    Address address;
    Ticket ticket;
    Rank asker;
  };
  struct Reply {
    Ticket ticket;
    Answer answer;
  };

  const Comm& comm_;
  const BlockNumbers& numbers_;
  Mail<Question> questions_;
  Mail<Reply> replies_;
  int waiting_ = 0;
};

}  // namespace banyan
