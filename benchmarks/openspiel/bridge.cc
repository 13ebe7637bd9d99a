// Shows one deal to OpenSpiel as a game, and asks its ISMCTSBot for a move. The rules are not
// here: they are called through the function pointers that opponent.py compiles.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "open_spiel/algorithms/is_mcts.h"
#include "open_spiel/algorithms/mcts.h"
#include "open_spiel/spiel.h"

namespace {

using namespace open_spiel;

// Set by the compiler's command line: the size of a world, its fields, and the most legal moves.
struct World {
  int64_t fields[WORLD_SIZE];
};

struct Rules {
  int64_t (*legal_moves)(const World*, int64_t* moves);
  void (*play)(World*, int64_t move);
  void (*resample)(World*);
  void (*returns)(const World*, double* by_seat);
};

class DealState : public State {
 public:
  DealState(std::shared_ptr<const Game> game, const Rules* rules, const World& world)
      : State(std::move(game)), rules_(rules), world_(world) {}

  Player CurrentPlayer() const override {
    return IsTerminal() ? kTerminalPlayerId : world_.fields[TURN_FIELD];
  }
  bool IsTerminal() const override { return world_.fields[PHASE_FIELD] == PHASE_OVER; }

  std::vector<Action> LegalActions() const override {
    int64_t moves[MOST_MOVES];
    return {moves, moves + (IsTerminal() ? 0 : rules_->legal_moves(&world_, moves))};
  }

  std::vector<double> Returns() const override {
    std::vector<double> by_seat(num_players_);
    if (IsTerminal()) rules_->returns(&world_, by_seat.data());
    return by_seat;
  }

  // Within one search, a seat knows its hand and the moves since the root.
  std::string InformationStateString(Player seat) const override {
    std::string known(reinterpret_cast<const char*>(&world_.fields[HAND_FIELD + seat]), 4);
    for (const PlayerAction& made : history_) {
      known.push_back(made.action >> 8);
      known.push_back(made.action);
    }
    return known;
  }

  std::unique_ptr<State> ResampleFromInfostate(int, std::function<double()>) const override {
    auto other = std::make_unique<DealState>(*this);
    rules_->resample(&other->world_);
    return other;
  }

  std::unique_ptr<State> Clone() const override { return std::make_unique<DealState>(*this); }
  std::string ActionToString(Player, Action move) const override { return std::to_string(move); }
  std::string ToString() const override { return "a deal"; }

 protected:
  void DoApplyAction(Action move) override { rules_->play(&world_, move); }

 private:
  const Rules* rules_;
  World world_;
};

GameType DealType() {
  GameType type{};
  type.short_name = "trickhall";
  type.dynamics = GameType::Dynamics::kSequential;
  type.information = GameType::Information::kImperfectInformation;
  type.utility = GameType::Utility::kGeneralSum;
  type.reward_model = GameType::RewardModel::kTerminal;
  return type;
}

class DealGame : public Game {
 public:
  explicit DealGame(int seats) : Game(DealType(), {}), seats_(seats) {}
  int NumDistinctActions() const override { return 1024; }
  int NumPlayers() const override { return seats_; }
  double MinUtility() const override { return -1000; }
  double MaxUtility() const override { return 1000; }
  int MaxGameLength() const override { return 41; }
  std::unique_ptr<State> NewInitialState() const override {
    SpielFatalError("a search starts from the position that it is given");
  }

 private:
  int seats_;
};

}  // namespace

extern "C" int64_t search(const Rules* rules, const World* world, int seats, int simulations,
                          double exploration, int seed) {
  algorithms::ISMCTSBot bot(seed, std::make_shared<algorithms::RandomRolloutEvaluator>(1, seed),
                            exploration, simulations, algorithms::kUnlimitedNumWorldSamples,
                            algorithms::ISMCTSFinalPolicyType::kMaxVisitCount, false, false);
  return bot.Step(DealState(std::make_shared<DealGame>(seats), rules, *world));
}
